"""Hunts that follow the Hypothesis profile."""

import secrets

import pytest
from hypothesis import settings

import certify


@pytest.fixture
def nothing_found():
    """Hunt a property with a share of the profile's examples. A failure shows how to replay it."""

    def hunt(name, share):
        profile = settings()
        seed = 0 if profile.derandomize else secrets.randbelow(10**9)
        examples = max(int(profile.max_examples * share), 20)
        result = certify.hunt(name, seed=seed, examples=examples, timeout=float("inf"))
        assert result.status == "none-found", f"{result}\nseed {seed}"

    return hunt
