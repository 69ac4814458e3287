"""The main job from an installation outside the checkout."""

import json
import shutil
import sys

from tests.installed import BUILT_FROM, UV, Installed, run
from tests.support import EXAMPLES, ROOT


def test_the_wheel_sweeps_a_town_and_leaves_nothing_in_its_folder_that_would_outlive_an_uninstall(installed):
    done = installed.run("fluidgraph", "sweep", EXAMPLES / "town.inp", "--format", "json")
    assert json.loads(done.stdout)["cases"][0]["affected_flow"] > 0
    caches = installed.venv.glob("**/fluidgraph_plugins/**/__pycache__/*")
    assert {file.suffix for file in caches} <= {".pyc"}


def test_an_installation_from_a_git_url_runs_the_main_job(tmp_path):
    repository, venv = tmp_path / "repository", tmp_path / "venv"
    repository.mkdir()
    for name in BUILT_FROM:
        copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
        copy(ROOT / name, repository / name)
    shutil.copy(ROOT / ".gitignore", repository)
    for words in (["init"], ["add", "."], ["-c", "user.name=test", "-c", "user.email=", "commit", "-m", "all"]):
        run("git", *words, cwd=repository, check=True)
    run(UV, "venv", "--python", sys.executable, venv, cwd=tmp_path, check=True)
    run(UV, "pip", "install", "--python", venv, f"git+{repository.as_uri()}", cwd=tmp_path, check=True)
    done = Installed(repository, venv).run("fluidgraph", "sweep", EXAMPLES / "town.inp", "--format", "json")
    assert json.loads(done.stdout)["cases"][0]["affected_flow"] > 0
