import pytest
from hypothesis import settings

from helpers import DbtProject

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture
def project(tmp_path):
    return DbtProject(tmp_path)
