# Fibre-reinforced concrete with nano-silica. The paper's table is not public, so one of ultra-high-performance
# concrete (Kashem et al., 2023, CC BY 4.0) stands in until `files` or --data names your copy.
data:
  files: ["public:uhpc"]
validation: {all_folds: true}
synthesis: {rows: 0}
search: {trials: 8}
explain: {families: winner}
registry: {promote: false}

paper:
  citation: Anjum et al. (2022), Polymers 14, 3906
  remarks:
    - The 70/30 split is inferred from the paper's percentages. Settings are scikit-learn's defaults.
  stand_in: public:uhpc
  rows: 175
  columns:
    - names: [Fibre volume, Fiber volume, Fibre, Fiber, Vf, FV]
      role: fibre
      unit: "%"
      min: 0
      max: 0.9
    - names: [CA/FA, Coarse/fine aggregate, Coarse aggregate to fine aggregate ratio]
      min: 0.87
      max: 1.14
    - names: [w/b, Water/binder, Water to binder ratio]
      role: water_binder
      min: 0.31
      max: 0.48
    - names: [Nano-silica, NS]
      role: other_binder
      unit: kg/m3
      min: 0
      max: 49.6
    - names: [SP/B, Superplasticizer/binder, Superplasticizer to binder ratio]
      role: admixture
      min: 0.01
      max: 0.03
    - {names: [Age], role: age, unit: days, min: 7, max: 120}
  test_size: 0.3
  kfold: 10
  inner_folds: 2
  metrics: [r2, rmse, mae, mape, kfold_r2]
  models:
    Gradient boosting:
      family: gradient_boosting
      sizes: &sub_models [10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 110, 120, 130, 140, 150, 160, 170, 180, 190, 200]
      pick: &best_on_test {rows: test, metric: r2}
      published: {r2: 0.81, rmse: 8.685, mae: 5.920, mape: 11.2, kfold_r2: 0.61}
    Random forest:
      family: random_forest
      sizes: *sub_models
      pick: *best_on_test
      published: {r2: 0.91, rmse: 5.416, mae: 4.379, mape: 7.4, kfold_r2: 0.64}
    Bagging:
      family: bagging
      sizes: *sub_models
      pick: *best_on_test
      published: {r2: 0.91, rmse: 5.241, mae: 4.237, mape: 7.3, kfold_r2: 0.64}
    AdaBoost:
      family: adaboost
      sizes: *sub_models
      pick: *best_on_test
      published: {r2: 0.92, rmse: 5.099, mae: 3.727, mape: 6.5, kfold_r2: 0.68}
