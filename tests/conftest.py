import pytest
from hypothesis import HealthCheck, settings

from cysweeper._core.fill import click as fill

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


@pytest.fixture(params=fill.PATHS)
def each_path(request):
    """Run the test on every vector path that this processor has."""
    default = fill.current_path()
    fill.use_path(request.param)
    yield request.param
    fill.use_path(default)
