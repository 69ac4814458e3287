"""The main job from an installation outside the checkout."""

import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

from tests.installed import BUILT_FROM, UV, Installed, run
from tests.support import EXAMPLES, ROOT


def test_two_first_runs_at_once_from_the_wheel_say_why_they_wait_and_later_runs_do_not(installed, tmp_path):
    fresh = installed.fresh(tmp_path)

    def sweep(_):
        return fresh.run("fluidgraph", "sweep", EXAMPLES / "town.inp", "--format", "json")

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(sweep, range(2))
    later = sweep(None)
    assert "Compiling" in first.stderr + second.stderr
    assert (later.returncode, later.stderr) == (0, "")
    assert first.stdout == second.stdout == later.stdout
    assert json.loads(later.stdout)["cases"][0]["affected_flow"] > 0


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
    done = Installed(repository, venv).run("fluidgraph", "analyze", EXAMPLES / "example.toml", "--format", "json")
    assert [load["pressure"] for load in json.loads(done.stdout)["loads"]] == [350400, 355650]
