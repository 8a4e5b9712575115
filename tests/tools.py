"""Programs that some tests need, and that a contributor may lack."""

import os
import shutil

import pytest


def needs(program):
    """Skip without the program. With CERTIFY_REQUIRE_TOOLS set, as in CI, the test runs and so fails."""
    excused = not shutil.which(program) and not os.environ.get("CERTIFY_REQUIRE_TOOLS")
    return pytest.mark.skipif(excused, reason=f"{program} is not installed")
