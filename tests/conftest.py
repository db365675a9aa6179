import sys
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

import mlref
from mlref.cli import main
from tests import standin

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def stand_in(monkeypatch):
    """The strict stand-in, installed in cupy's place."""
    monkeypatch.setitem(sys.modules, "cupy", standin.module)
    standin.traffic.clear()
    standin.uploads.clear()
    return standin


@pytest.fixture(params=["stand-in", pytest.param("real cupy", marks=pytest.mark.gpu)])
def cupy(request):
    """Whatever `use_backend("cupy")` will use: the stand-in, and cupy itself given a GPU."""
    if request.param == "stand-in":
        return request.getfixturevalue("stand_in").module
    try:
        with mlref.use_backend("cupy"):
            return sys.modules["cupy"]
    except mlref.InputError:
        pytest.skip("there is no cupy with an NVIDIA GPU here")


@pytest.fixture
def write(tmp_path):
    def write(text, name="data.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Run the `mlref` command in a scratch folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["mlref", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Run(stop.value.code, *capsys.readouterr())

    return run
