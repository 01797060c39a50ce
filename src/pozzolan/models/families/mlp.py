"""A neural network: scikit-learn's multilayer perceptron, averaged over a few seeds."""

from typing import Any

from pozzolan.models.family import Choice, Family, Range, Settings
from pozzolan.models.training import Training

NETWORKS = 3  # on the accuracy panel, the mean of three had 3% less error than one
STEPS = 150  # bounds the time of a fit, which rarely converges by then; not tuned


def _build(training: Training, settings: Settings, seed: int) -> Any:
    """`layers` of `units` each stand for `hidden_layer_sizes`, which is no number that can be searched."""
    from sklearn import compose, ensemble, neural_network, preprocessing

    rest = dict(settings)
    shape = (rest.pop("units", 100),) * rest.pop("layers", 1)
    count = rest.pop("networks", NETWORKS if training.features.engineered else 1)
    # For small tables scikit-learn advises L-BFGS, which has no learning rate to tune.
    rest = {"hidden_layer_sizes": shape, "solver": "lbfgs", "max_iter": STEPS, **rest}
    kind = neural_network.MLPClassifier if training.classifies else neural_network.MLPRegressor
    networks = [(str(i), kind(**rest, random_state=(seed + i) % 2**32)) for i in range(count)]
    if training.classifies:
        return ensemble.VotingClassifier(networks, voting="soft")
    # The features are always standardised, but a plain target is not.
    scaler = preprocessing.StandardScaler()
    return compose.TransformedTargetRegressor(ensemble.VotingRegressor(networks), transformer=scaler)


MLP = Family(
    "mlp",
    "Neural network",
    _build,
    {  # the start was the best of nine tried on the accuracy panel
        "units": Range(8, 96, start=32, log=True),
        "layers": Range(1, 3, start=2),
        "alpha": Range(0.03, 30, start=1.0, log=True),
        "activation": Choice(("relu", "tanh"), "relu"),
    },
    max_rows=5000,
)
