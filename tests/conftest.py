import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from cafed.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    if not os.environ.get("CAFED_REAL_DATA"):
        pytest.skip("CAFED_REAL_DATA does not name a folder of real data")
    return Path(os.environ["CAFED_REAL_DATA"]).resolve()


@pytest.fixture
def cafed():
    """Runs the command in this process."""
    return lambda *args: CliRunner().invoke(main, [str(arg) for arg in args], catch_exceptions=False)
