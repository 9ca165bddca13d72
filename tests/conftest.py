import pytest
from hypothesis import HealthCheck, settings

from support import Desk

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def desk():
    return Desk()
