import json
import subprocess
import sys
from importlib.metadata import packages_distributions, requires

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from pozzolan.models.requirements import ALWAYS_NEEDED

# Lists what Pozzolan's own modules import as a server loads them.
SERVE = """
import builtins, json
real, names = builtins.__import__, set()
def noting(name, globals=None, *rest, **more):
    if (globals or {}).get("__name__", "").startswith("pozzolan"):
        names.add(name.partition(".")[0])
    return real(name, globals, *rest, **more)
builtins.__import__ = noting
import pozzolan.tracking.serving
print(json.dumps(list(names)))
"""


def test_serving_imports_only_what_a_stored_model_requires():
    with_mlflow = (Requirement(line) for name in ("mlflow", "mlflow-skinny") for line in requires(name))
    needed = {"mlflow", *ALWAYS_NEEDED, *(each.name for each in with_mlflow if not each.marker)}
    needed = set(map(canonicalize_name, needed))
    done = subprocess.run([sys.executable, "-c", SERVE], capture_output=True, text=True, check=True)
    imported = set(json.loads(done.stdout)) - sys.stdlib_module_names - {"pozzolan"}
    providers = packages_distributions()
    assert "pandas" in imported
    assert not {name for name in imported if needed.isdisjoint(map(canonicalize_name, providers[name]))}
