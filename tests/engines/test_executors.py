import math
from itertools import count, islice

import pytest

from certify import InputError
from certify.engines.executors import current_executor, working_on


@pytest.mark.parametrize("jobs", [1, 2])
def test_results_stream_in_order_from_an_endless_input(jobs):
    with working_on(jobs) as executor:
        assert current_executor() is executor
        assert list(islice(executor.map(math.isqrt, count()), 5000)) == [*map(math.isqrt, range(5000))]
        with pytest.raises(ValueError, match="nonnegative"):
            list(executor.map(math.isqrt, [1, -1]))
    assert current_executor().workers == 1


@pytest.mark.parametrize("arguments", [(0,), (10**6,), (2, "tcp://127.0.0.1:1")])
def test_bad_choices(arguments):
    with pytest.raises(InputError), working_on(*arguments):
        pass
