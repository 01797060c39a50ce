# Material constants for `pozzolan design --materials FILE`. Put your suppliers' figures in.
#
#   co2               kg CO2e per kg, not per tonne
#   specific_gravity  relative to water
#   price             per kg, in any one currency. With prices, cost becomes an objective.
#   k_value           how much of an addition counts as cement under EN 206. It is 0 unless set.
#   moisture          an aggregate's water today, and when saturated and surface-dry, both in % of its
#   absorption        dry mass. They correct the weights of a trial batch.
#
# An entry is named after a kind of material, as here, or after one of your columns, which then wins:
#
#   Metakaolin (kg/m3): {co2: 0.33, specific_gravity: 2.5}
#
# The carbon factors are those of the BOxCrete data set (Meta), except the ones marked as unconfirmed.
cement: {co2: 0.762, specific_gravity: 3.15}  # plain Portland
slag: {co2: 0.085, specific_gravity: 2.90}
fly_ash: {co2: 0.029, specific_gravity: 2.50}
silica_fume: {co2: 0.014, specific_gravity: 2.21}  # unconfirmed
limestone_powder: {co2: 0.008, specific_gravity: 2.62}  # unconfirmed
water: {co2: 0, specific_gravity: 1.00}
superplasticizer: {co2: 3.20, specific_gravity: 1.10}
coarse_aggregate: {co2: 0.0040, specific_gravity: 2.65}
fine_aggregate: {co2: 0.0029, specific_gravity: 2.65}
steel_fibre: {co2: 1.5, specific_gravity: 7.85}  # unconfirmed
