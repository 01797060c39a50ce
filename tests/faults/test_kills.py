import signal

from tests.faults.kills import Harness, Kill


def test_a_retraining_that_is_killed_again_and_again_ends_as_if_it_never_was(tmp_path):
    kills = [
        Kill("The target", 0.3, signal.SIGINT, group=True),
        Kill("Tuning", 0.5, signal.SIGKILL, group=False),
        Kill("Tuning", 0.4, signal.SIGINT, group=True),
        Kill("Registering", 0.4, signal.SIGKILL, group=True),
    ]
    assert len(Harness(tmp_path, serving=True).round(kills)) >= 3
