# The recipes in pipelines/ that `dvc repro` runs. Add a paper, such as xu-2021, to get its table too.
recipes: [hpc]

# Defaults, which a recipe may override key by key.
seed: 0
validation:
  protocol: unseen_mix  # random_rows is leaky, and its models cannot be promoted
  folds: 5              # of the cross-validation inside a search
  test_size: null       # the share of mixes held out, such as 0.3; null is one fold of five
  repeats: 1            # of the split, each with a search of its own
  all_folds: false      # test on every outer fold; with no test_size, always so under 100 mixes
  drop_outliers: false  # by Grubbs' test, from training rows only
synthesis:
  rows: 350             # per fold; 0 turns synthesis off
  labels: copula        # or model
search:
  sampler: fbio         # or nsga2, tpe, random
  trials: 30            # per family
intervals:
  confidence_level: 0.9
explain:
  families: all         # or winner
  rows: 150
registry:
  promote: true         # to Production, if the gates pass and it is no worse; never in an experiment
