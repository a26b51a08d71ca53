import pytest
from hypothesis import HealthCheck, settings

from scenes.cli import main

settings.register_profile(
    "quick", max_examples=25, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("thorough", settings.get_profile("quick"), max_examples=1000)
settings.load_profile("quick")


@pytest.fixture
def precess(capsys, tmp_path, monkeypatch):
    """Runs a command in an empty folder, and returns its output. It must give the one warning named, or none."""
    monkeypatch.chdir(tmp_path)

    def call(line, warns=None):
        assert main(line.split()) == 0
        out, err = capsys.readouterr()
        assert err.startswith("precess: warning: ") and warns in err and err.count("\n") == 1 if warns else not err, err
        return out

    return call
