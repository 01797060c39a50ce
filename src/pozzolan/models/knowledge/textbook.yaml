# What the fit of the prior starts from, and all that it knows of a material that no public table has.
#
# Each entry is a coefficient of log strength in MPa, as [usual value, spread between laboratories]. The terms
# and the functions of age are in terms.py.
#
# These round figures were set by a language model's judgement of textbook rules. They are not quoted from a
# standard, and no concrete technologist has reviewed them.

# About 42 MPa at a w/b of 0.45, of which about three quarters is reached at 7 days.
level: {lasting: [3.74, 0.22], early: [0.22, 0.06], late: [0.1, 0.15]}
# Abrams' law, expanded in log w/b. A drier mix gains its strength sooner.
water_binder: {lasting: [-1.05, 0.3], early: [0.12, 0.08], late: [0, 0.2]}
water_binder_squared: {lasting: [-0.4, 0.25]}
# At one w/b, the other proportions matter little.
binder: {lasting: [0, 0.2]}
sand: {lasting: [-0.1, 0.3]}
admixture: {lasting: [0.04, 0.08]}
filler: {lasting: [0.15, 0.25], early: [-0.03, 0.05]}
fibre: {lasting: [0.12, 0.12]}
# Wholly recycled stone or sand costs from nothing to 30%, and more in a stronger concrete.
recycled_stone: {lasting: [-0.15, 0.1], early: [0, 0.02], late: [0, 0.06]}
recycled_stone_squared: {lasting: [0, 0.05]}
recycled_stone_by_water: {lasting: [0.05, 0.12]}
recycled_sand: {lasting: [-0.15, 0.12]}
# What all additions share: they dilute the cement at first, and run short of lime at high doses.
replaced: {lasting: [0, 0.15], early: [0.1, 0.08], late: [0, 0.15]}
replaced_squared: {lasting: [-0.3, 0.25], early: [0.1, 0.1]}
replaced_by_water: {lasting: [0, 0.25]}
# Near the usual cementing efficiencies: 0.6 or more for slag, 0.4 for fly ash and 2 for silica fume.
slag: {lasting: [-0.05, 0.25], early: [0.05, 0.08], late: [0.3, 0.25]}
slag_squared: {lasting: [-0.1, 0.25]}
slag_first: {lasting: [0.02, 0.04]}
fly_ash: {lasting: [-0.5, 0.35], early: [0, 0.08], late: [0.8, 0.35]}
fly_ash_squared: {lasting: [-0.6, 0.4]}
fly_ash_first: {lasting: [0.02, 0.04]}
silica_fume: {lasting: [-0.1, 0.5], early: [0.1, 0.2], late: [0, 0.4]}
silica_fume_first: {lasting: [0.22, 0.12]}
metakaolin: {lasting: [-0.3, 0.5], early: [0, 0.2], late: [0, 0.4]}
metakaolin_first: {lasting: [0.22, 0.12]}
nano_silica_first: {lasting: [0.1, 0.1]}
# Any other addition is taken for a fly ash of doubtful quality.
other_binder: {lasting: [-0.5, 0.55], early: [0, 0.12], late: [0.5, 0.5]}
other_binder_squared: {lasting: [-0.6, 0.6]}
other_binder_first: {lasting: [0.06, 0.12]}
