# Compressive strength of high-performance concrete, from the UCI table (I-Cheng Yeh, 1998, CC BY 4.0).
data:
  files: [data/hpc.csv]
  target: Compressive strength (MPa)
search:
  families:
    [gaussian_process, xgboost, gradient_boosting, random_forest, extra_trees, bagging, adaboost, svm, linear]
  pareto: [xgboost]
