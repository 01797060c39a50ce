# All that a paper on the strength of steel-fibre concrete needs. The table is for research reference only
# (github.com/xincheng017/SFRC-Strength-Predictor).
data:
  files: ["public:sfrc"]
  target: fcy [MPa]
  where: {Water: {without: [157.5]}}  # 20 laboratory mixes that are kept for an outside check
  ignore: [ρf, w/c, s/a, a/c, Lf /df, ρfLf /df, Lf_df_ratio, rho_f_x_Lf_df, fiber_factor]  # from other columns
validation: {folds: 10, test_size: 0.3}
search: {families: [all], trials: 10}
synthesis: {rows: 0}
explain: {families: winner}
registry: {promote: false}
report:
  labels:
    CA: Coarse aggregate
    smax: Largest aggregate
    SP: Superplasticizer
    Fiber type: Fibre type
    Vf: Fibre volume
    df: Fibre diameter
    Lf: Fibre length
    fcy: Compressive strength
