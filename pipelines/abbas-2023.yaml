# 28-day strength of steel-fibre concrete. The table is a close relative of the paper's, for research
# reference only (github.com/xincheng017/SFRC-Strength-Predictor).
data:
  files: ["public:sfrc"]
  target: fcy [MPa]
  where: {Water: {without: [157.5]}}  # the paper's 20 laboratory mixes, which only test
  # The paper drops the first two for their low correlation. The rest are worked out from other columns.
  ignore: [Sand, df, ρf, w/c, s/a, a/c, Lf /df, ρfLf /df, Lf_df_ratio, rho_f_x_Lf_df, fiber_factor]
validation: {all_folds: true, drop_outliers: true}
synthesis: {rows: 0}
search: {trials: 8}
explain: {families: winner}
registry: {promote: false}

paper:
  citation: Abbas & Khan (2023), preprint
  remarks:
    - The table is a close relative of the paper's. It lacks the fibres' tensile strength.
    - Most of the 20 outside mixes are stronger than nearly every training row, so expect large errors there.
    - The published settings were tuned on many of these mixes, which flatters their figures on unseen ones.
    - The 80/20 split, the search's sampler and its ranges are our choices.
  rows: 420
  test_size: 0.2
  outside:
    file: public:sfrc-verification
    columns:
      CA: Coarse aggregate (kg/m3)
      smax: Maximum aggregate size (mm)
      SP: Superplasticizer (kg/m3)
      Vf: Fiber volume (%)
      Lf: Fiber length (mm)
      fcy: Compressive strength (MPa)
  metrics: [train_r2, r2, rmse, outside_rmse, outside_ratio_mean, outside_ratio_cv]
  models:
    XGBoost, defaults:
      family: xgboost
      published: {train_r2: 0.978, r2: 0.776, rmse: 5.330}
    XGBoost, published settings:
      family: xgboost
      settings:
        max_depth: 52
        n_estimators: 325
        learning_rate: 0.2
        colsample_bytree: 0.1
        subsample: 0.5
        reg_alpha: 0.01
        reg_lambda: 10
        gamma: 0.1
      published: &tuned
        {train_r2: 0.966, r2: 0.879, rmse: 3.933, outside_ratio_mean: 0.992, outside_ratio_cv: 0.059}
    XGBoost, NSGA-II search:
      family: xgboost
      sizes: [25, 50, 100, 200, 325]
      search:
        sampler: nsga2
        trials: 24
        pareto: true
        space:
          max_depth: {low: 2, high: 60, log: true}
          learning_rate: {low: 0.03, high: 0.3, log: true}
          colsample_bytree: {low: 0.1, high: 1.0}
          subsample: {low: 0.4, high: 1.0}
          reg_alpha: {low: 0.001, high: 1.0, log: true}
          reg_lambda: {low: 0.1, high: 30.0, log: true}
          gamma: {low: 0.01, high: 3.0, log: true}
      pick: {rows: test, metric: r2}
      published: *tuned
