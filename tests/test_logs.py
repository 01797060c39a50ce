import logging

import optuna

from pozzolan.models.families import FAMILIES
from pozzolan.search.study import Study


def test_a_study_is_quiet_and_the_callers_own_are_not(caplog):
    logger = logging.getLogger("optuna")
    with caplog.at_level(logging.INFO, "optuna"):
        logger.addHandler(caplog.handler)
        try:
            Study("all", FAMILIES["linear"], "fbio", seed=0, limit=1)
            assert not caplog.messages and logger.level == logging.INFO
            optuna.create_study()
            assert "A new study" in caplog.text
        finally:
            logger.removeHandler(caplog.handler)
