# Bentonite plastic concrete. The paper's table is not public, so the UCI table (I-Cheng Yeh, 1998, CC BY 4.0)
# stands in until `files` or --data names your copy.
data:
  files: ["public:hpc"]
validation: {all_folds: true}
synthesis: {rows: 0}
search: {trials: 8}
explain: {families: winner}
registry: {promote: false}

paper:
  citation: Amlashi et al. (2024)
  remarks:
    - The paper's R² is Pearson r², and its MAPE is WAPE. It does not define OBJ, so this is the usual one.
    - The ranges and the length of each search are our choices. --trials searches for longer.
  stand_in: public:hpc
  rows: 285
  columns:
    - {names: [Gravel], role: coarse_aggregate, unit: kg/m3, min: 0, max: 1060}
    - {names: [Sand], role: fine_aggregate, unit: kg/m3, min: 509, max: 1499}
    - {names: [Silty clay, Clay], unit: kg/m3, min: 0, max: 380}
    - {names: [Cement], role: cement, unit: kg/m3, min: 65, max: 300}
    - {names: [Bentonite], unit: kg/m3, min: 16, max: 320}
    - {names: [Water], role: water, unit: kg/m3, min: 152, max: 520}
    - {names: [Curing time, Curing, Age], role: age, unit: days, min: 7, max: 540}
  test_size: 0.3
  inner_folds: 1
  metrics: [pearson_r2, rmse, mae, wape, a20, overall_obj]
  models:
    Random forest:
      family: random_forest
      settings: {n_estimators: 50}
      search:
        <<: &fbio {sampler: fbio, trials: 20}
        space:
          max_depth: {low: 4, high: 30, log: true}
          max_features: {low: 0.2, high: 1.0}
          min_samples_leaf: {low: 1, high: 6, log: true}
      pick: &both {rows: train_and_test, metric: rmse}
    AdaBoost:
      family: adaboost
      search:
        <<: *fbio
        space:
          n_estimators: {low: 10, high: 60}
          max_depth: {low: 3, high: 14}
          learning_rate: {low: 0.05, high: 2.0, log: true}
      pick: *both
    Gradient boosting:
      family: gradient_boosting
      sizes: [50, 100, 150]
      search:
        <<: *fbio
        space:
          max_depth: {low: 2, high: 7}
          learning_rate: {low: 0.03, high: 0.4, log: true}
          subsample: {low: 0.4, high: 1.0}
          max_features: {low: 0.2, high: 0.8}
      pick: *both
      published: {mae: 0.43}
    XGBoost:
      family: xgboost
      sizes: [50, 100, 200]
      search:
        <<: *fbio
        space:
          max_depth: {low: 2, high: 7}
          learning_rate: {low: 0.03, high: 0.4, log: true}
          subsample: {low: 0.4, high: 1.0}
          colsample_bytree: {low: 0.3, high: 1.0}
          reg_lambda: {low: 0.1, high: 30.0, log: true}
      pick: *both
