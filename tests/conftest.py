import os

os.environ["QT_QPA_PLATFORM"] = os.environ.get("STPR_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from hypothesis import HealthCheck, settings

from stpr_gui.algorithms import KERNELS, LEARNERS
from stpr_gui.cli import main

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=12, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """Each test has a folder and preferences of its own, and leaves no plug-in behind."""
    monkeypatch.setenv("STPR_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    catalogues = [(catalogue, dict(catalogue)) for catalogue in (LEARNERS, KERNELS)]
    yield
    for catalogue, before in catalogues:
        catalogue.clear()
        catalogue.update(before)


@pytest.fixture
def stpr(capsys):
    """Runs a command line, and gives its status, output and errors."""

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as exit:
            status = exit.code
        return status, *capsys.readouterr()

    return run
