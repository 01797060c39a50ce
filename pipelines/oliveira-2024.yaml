# Whether a crack in bacterial concrete heals by 70% or more, from the authors' own table
# (github.com/rstefaniufmt/cementML, AGPL-3.0).
data:
  files: ["public:self-healing"]
  target: HEALING
  categories: [BACTERIA]
  roles: {LACTATO: admixture}  # calcium lactate, which feeds the bacteria
validation: {all_folds: true}
synthesis: {rows: 350}
search: {trials: 4}
explain: {families: winner}
registry: {promote: false}

paper:
  citation: de Oliveira & Stefani (2024), doi 10.21203/rs.3.rs-4668609/v1
  remarks:
    - The paper's protocol tests on nine real rows, so one row moves the accuracy by 0.11.
    - 26 of the 37 cracks healed, so always answering "healed" has an accuracy of 0.70.
    - The paper trains on synthetic rows alone. The models on real rows are ours, to show whether that helps.
  rows: 38
  test_size: 9
  synthesis:
    rows: 350
    test_size: 0.2
    published: {overall: 0.7943, pair_trends: 0.8818}
  metrics: [synthetic_accuracy, accuracy, f1]
  models:
    Naive Bayes:
      family: naive_bayes
      published: {synthetic_accuracy: 0.712, accuracy: 0.666}
    Logistic regression:
      <<: &logistic {family: linear, settings: {solver: liblinear}}
      published: {synthetic_accuracy: 0.765, accuracy: 0.777}
    KNN:
      <<: &knn
        family: knn
        grid:
          - n_neighbors:
              [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25,
               26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50]
        pick: {rows: folds, folds: 10, metric: accuracy}
      published: {synthetic_accuracy: 0.712, accuracy: 0.666}
    SVC:
      <<: &svc
        family: svm
        settings: {max_iter: 1000}
        grid:  # each kernel with the settings that it reads
          - {kernel: [linear], C: &C [1, 5, 10, 100]}
          - {kernel: [poly], C: *C, gamma: &gamma [0.01, 0.05, 0.1, 0.5, 1], degree: [1, 2, 3]}
          - {kernel: [rbf, sigmoid], C: *C, gamma: *gamma}
        pick: {rows: folds, metric: accuracy}
      published: {synthetic_accuracy: 0.787, accuracy: 1.0}
    Random forest:
      <<: &forest {family: random_forest, settings: {n_estimators: 100}}
      published: {synthetic_accuracy: 0.863, accuracy: 1.0}
    Naive Bayes on real rows: {family: naive_bayes, real_only: true}
    Logistic regression on real rows: {<<: *logistic, real_only: true}
    KNN on real rows: {<<: *knn, real_only: true}
    SVC on real rows: {<<: *svc, real_only: true}
    Random forest on real rows: {<<: *forest, real_only: true}
