"""FluidGraph as users get it: built into a wheel and installed in a fresh environment, once for a whole test run."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from attrs import frozen
from filelock import FileLock
from uv import find_uv_bin

from tests.support import ROOT

UV = find_uv_bin()
BUILT_FROM = ("fluidgraph_core", "fluidgraph_plugins", "pyproject.toml", "setup.cfg", "README.md")


def run(*command, cwd, check=False):
    """Run a program that sees nothing of the checkout or of the environment that the tests run in."""
    left_out = ("PYTHONPATH", "VIRTUAL_ENV", "PYTHONDONTWRITEBYTECODE")
    env = {name: value for name, value in os.environ.items() if name not in left_out}
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=env, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8"
    )
    assert not (check and done.returncode), done.stdout + done.stderr
    return done


@frozen
class Installed:
    wheel: Path
    venv: Path

    def program(self, name):
        return self.venv / ("Scripts" if os.name == "nt" else "bin") / name

    def run(self, name, *arguments, cwd=None):
        """Run `fluidgraph`, `python` or another program of the environment, by default outside the checkout."""
        return run(self.program(name), *arguments, cwd=cwd or self.venv.parent)

    def fresh(self, folder, *requirements):
        """Another environment with the wheel and more in it. The shared one must stay as it is."""
        other = Installed(self.wheel, folder / "venv")
        run(UV, "venv", "--clear", "--python", sys.executable, other.venv, cwd=folder, check=True)
        run(UV, "pip", "install", "--python", other.venv, self.wheel, *requirements, cwd=folder, check=True)
        return other


def _build(folder):
    # From a copy, since setuptools leaves build/ behind and packs whatever stale files it finds there.
    source = folder / "source"
    source.mkdir(exist_ok=True)
    for name in BUILT_FROM:
        if (ROOT / name).is_dir():
            shutil.copytree(
                ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"), dirs_exist_ok=True
            )
        else:
            shutil.copy(ROOT / name, source)
    run(UV, "build", "--wheel", "--python", sys.executable, "--out-dir", folder, cwd=source, check=True)


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """The wheel, without extras, in an environment that all tests and all xdist workers share."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "installed"
    folder.mkdir(exist_ok=True)
    with FileLock(folder / "lock", timeout=900):
        is_new = not (folder / "ready").exists()
        if is_new:
            _build(folder)
        shared = Installed(next(folder.glob("*.whl")), folder / "venv")
        if is_new:
            shared.fresh(folder)
            (folder / "ready").touch()
    return shared
