import pytest

from tests import fuzz


@pytest.mark.parametrize("seed", range(20))
def test_a_short_run(seed):
    fuzz.run_case(seed)
