"""No statement of the catalogue that takes a function has a counterexample."""

import pytest

from certify.hunting.registry import built_in


@pytest.mark.parametrize("name", [name for name in built_in() if name.endswith("/lemma")])
def test_lemma(name, nothing_found):
    nothing_found(name, share=0.1)
