# 28-day strength of high-performance concrete, from the UCI table (I-Cheng Yeh, 1998, CC BY 4.0).
data:
  files: ["public:hpc"]
  target: Compressive strength (MPa)
  where: {Age: {only: [28]}}
  ignore: [Age]
validation: {all_folds: true}
synthesis: {rows: 0}
search: {trials: 8}
explain: {families: winner}
registry: {promote: false}

paper:
  citation: Xu et al. (2021)
  remarks:
    - The SVR's C is picked by cross-validation, which is our choice. Other settings are scikit-learn's defaults.
  rows: 425
  test_size: 0.2
  kfold: 10
  metrics: [r2, rmse, mae, kfold_r2, kfold_rmse]
  models:
    SVR:
      family: svm
      grid: [{C: [1, 10, 100, 1000]}]
      pick: {rows: folds, metric: rmse}
      published: {r2: 0.83, rmse: 5.325, mae: 3.329, kfold_r2: 0.69, kfold_rmse: 13.62}
    AdaBoost:
      family: adaboost
      sizes: &sub_models [10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 110, 120, 130, 140, 150, 160, 170, 180, 190, 200]
      pick: {rows: test, metric: r2}
      published: {r2: 0.90, rmse: 3.908, mae: 2.947, kfold_r2: 0.76, kfold_rmse: 11.63}
    Random forest:
      family: random_forest
      sizes: *sub_models
      pick: {rows: test, metric: r2}
      published: {r2: 0.93, rmse: 3.183, mae: 2.223, kfold_r2: 0.79, kfold_rmse: 8.39}
      sensitivity:
        Cement: 23.8
        Superplasticizer: 20.0
        Slag: 17.1
        Fly ash: 15.6
        Water: 12.6
        Coarse aggregate: 6.5
        Fine aggregate: 4.4
