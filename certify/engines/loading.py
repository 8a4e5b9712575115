"""When loading numba is worth its cost. Importing this module does not load it."""

import os
import sys

# Importing numba and loading a cached kernel take about this long.
LOADING_SECONDS = 0.4
# Below this, plain code is done before a loaded engine has started.
_CALL_SECONDS = 1e-5

_forgone = 0.0


def use_engines(plain_seconds: float) -> bool:
    """Whether to give the engines a job that would take about ``plain_seconds`` without them.

    They are loaded once the time spent without them would have paid for it, so a single small job never
    imports numba, and a batch of small jobs soon does. CERTIFY_ENGINES=always or never overrides this.
    """
    global _forgone
    if (choice := os.environ.get("CERTIFY_ENGINES")) in ("always", "never"):
        return choice == "always"
    if "certify.engines.compiler" in sys.modules:
        return plain_seconds > _CALL_SECONDS
    _forgone += plain_seconds
    return _forgone > LOADING_SECONDS


def load_engines() -> None:
    """Use the compiled engines from now on, whatever the size of the job: for timing, or a long loop."""
    import certify.engines.compiler  # noqa: F401
