"""Fixtures for tests/ and properties/."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

_PATIENT = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=50, derandomize=True, **_PATIENT)
settings.register_profile("deep", max_examples=2000, **_PATIENT)
settings.load_profile(os.environ.get("CERTIFY_PROFILE", "quick"))


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def json(self):
        (only,) = self.lines
        return only


@pytest.fixture
def cli(capsys):
    """Run the command line in this process."""
    from certify.cli.main import run

    def call(*arguments):
        code = run([str(argument) for argument in arguments])
        return Run(code, *capsys.readouterr())

    return call


@pytest.fixture
def data():
    """The folder of public data files."""
    if not os.environ.get("CERTIFY_TEST_DATA"):
        pytest.skip("CERTIFY_TEST_DATA is not set")
    return Path(os.environ["CERTIFY_TEST_DATA"])


@pytest.fixture(params=["never", "always"], ids=["plain", "tuned"])
def engines(request, monkeypatch):
    """Run a test without the compiled engines, and with them forced on."""
    monkeypatch.setenv("CERTIFY_ENGINES", request.param)
    return request.param
