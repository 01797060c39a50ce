# Each stage runs for every recipe that params.yaml lists. A recipe's own sections reach DVC as small
# files in results/.seen, so a change reruns only the stages that read it, in whichever file it was made.
stages:
  prepare:
    desc: Put missing public tables in data/, and show DVC the recipes, the scoring code and the store.
    cmd: pozzolan prepare
    always_changed: true
    outs:
      - results/.seen/starter: {cache: false}
      - results/.seen/format: {cache: false}
      - results/.seen/store: {cache: false}
      - results/.seen/recipes: {cache: false}

  compile:
    foreach: ${recipes}
    do:
      cmd: pozzolan stage compile ${item}
      deps:
        - data
        - results/.seen/recipes/${item}/data
        - results/.seen/recipes/${item}/seed
        - results/.seen/recipes/${item}/validation
      params: [seed, validation]
      outs:
        - results/${item}/compile

  monitor:
    foreach: ${recipes}
    do:
      desc: For a dated log, check the Production model before another can replace it. For any other, nothing.
      cmd: pozzolan monitor-stage ${item}
      deps:
        - results/${item}/compile
      outs:
        - results/${item}/monitor

  synthesize:
    foreach: ${recipes}
    do:
      cmd: pozzolan stage synthesize ${item}
      deps:
        - results/${item}/compile
        - results/.seen/recipes/${item}/synthesis
      params: [synthesis]
      outs:
        - results/${item}/synthesize

  tune:
    foreach: ${recipes}
    do:
      cmd: pozzolan stage tune ${item}
      deps:
        - results/${item}/compile
        - results/.seen/store
        - results/.seen/recipes/${item}/name
        - results/.seen/recipes/${item}/search
      params: [search]
      outs:
        - results/${item}/tune

  evaluate:
    foreach: ${recipes}
    do:
      cmd: pozzolan stage evaluate ${item}
      deps:
        - results/${item}/synthesize
        - results/${item}/tune
        - results/.seen/recipes/${item}/intervals
      params: [intervals]
      outs:
        - results/${item}/evaluate/evaluation.json
        - results/${item}/evaluate/tables
        - results/${item}/models
      metrics:
        - results/${item}/evaluate/metrics.json
      plots:
        - results/${item}/evaluate/held_out.csv: {template: scatter, x: measured, y: predicted}

  explain:
    foreach: ${recipes}
    do:
      cmd: pozzolan stage explain ${item}
      deps:
        - results/${item}/tune/runs.json
        - results/${item}/models
        - results/.seen/recipes/${item}/explain
      params: [explain]
      outs:
        - results/${item}/explain

  register:
    foreach: ${recipes}
    do:
      cmd: pozzolan stage register ${item}
      deps:
        - results/${item}/monitor
        - results/${item}/evaluate/evaluation.json
        - results/${item}/models
        - results/${item}/explain
        - results/${item}/tune/runs.json
        - results/.seen/recipes/${item}/registry
      params: [registry]
      outs:
        - results/${item}/register

  reproduce:
    foreach: ${recipes}
    do:
      desc: The table of a recipe that has a paper. For any other, nothing.
      cmd: pozzolan reproduce-stage ${item}
      deps:
        - data
        - results/${item}/compile
        - results/${item}/tune
        - results/${item}/evaluate/evaluation.json
        - results/${item}/models
        - results/.seen/recipes/${item}/paper
      outs:
        - results/${item}/reproduce

  report:
    foreach: ${recipes}
    do:
      cmd: pozzolan stage report ${item}
      deps:
        - results/${item}/register
        - results/.seen/recipes/${item}/registry
        - results/.seen/recipes/${item}/report
      outs:
        - results/${item}/report
