"""The cache of compiled kernels, tried on a tiny one."""

import importlib
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from fluidgraph_plugins.solvers.looped.kernels import caching, compiling
from tests.support import ROOT

IMPORT = "from fluidgraph_plugins.solvers.looped.kernels.compiling import entry_point, kernel\n"
FILES = {
    "tiny_constants": "STEP = 1\n",
    "tiny_callee": IMPORT + "from tiny_constants import STEP\n@kernel\ndef step(x): return x + STEP\n",
    "tiny_entry": IMPORT + "from tiny_callee import step\n@entry_point\ndef twice(x): return step(step(x))\n",
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Install the tiny kernel in a new folder and call it. Gives its answer, and whether it was compiled."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    compiled, compile_anew = [], compiling._compile
    monkeypatch.setattr(compiling, "_compile", lambda *given: compiled.append(given) or compile_anew(*given))

    def install_and_call(argument=1, **edited):
        folder = tmp_path / f"install{len(list(tmp_path.iterdir()))}"
        folder.mkdir()
        for name, text in (FILES | edited).items():
            (folder / f"{name}.py").write_text(text)
        monkeypatch.syspath_prepend(folder)
        twice = importlib.import_module("tiny_entry").twice
        compiled.clear()
        outcome = twice(argument), bool(compiled)
        for name in FILES:
            del sys.modules[name]
        return outcome

    return install_and_call


def test_the_same_kernel_in_another_folder_is_not_compiled_again_but_other_argument_types_are(run):
    assert [run(), run(), run(0.5), run(0.5)] == [(3, True), (3, False), (2.5, True), (2.5, False)]


def test_an_edit_to_a_callee_or_to_a_constant_from_elsewhere_never_runs_stale_code(run):
    assert run() == (3, True)
    assert run(tiny_callee=FILES["tiny_callee"].replace("x + STEP", "x - STEP")) == (-1, True)
    assert run(tiny_constants="STEP = 5\n") == (11, True)


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: data[:600] + bytes(512) + data[1112:]],
    ids=["emptied", "truncated", "zeroed block"],
)
def test_a_damaged_cache_is_compiled_again_and_mended(run, damage):
    run()
    for file in caching.path_for("any").parent.iterdir():
        file.write_bytes(damage(file.read_bytes()))
    assert [run(), run()] == [(3, True), (3, False)]


def test_a_cache_that_cannot_be_written_still_gives_an_answer(run, tmp_path):
    (tmp_path / "cache").write_text("a file, where the folder should be")
    assert [run(), run()] == [(3, True), (3, True)]


@pytest.fixture
def prebuilt(run, tmp_path, monkeypatch):
    """The tiny kernel as a wheel brings it, for a processor that needs a feature which this one has."""
    monkeypatch.setattr(caching, "PREBUILT", tmp_path / "prebuilt")
    monkeypatch.setattr(caching, "baseline", lambda: ("any", ["vectors"]))
    monkeypatch.setattr(caching, "get_host_cpu_features", lambda: {"vectors": True})
    run()
    caching.PREBUILT.mkdir()
    (file,) = (file for file in caching.path_for("any").parent.iterdir() if not file.suffix)
    return file.rename(caching.PREBUILT / file.name.rpartition("-")[0])


def test_a_wheels_kernel_is_used_unless_the_source_has_changed(run, prebuilt):
    assert [run(), run(tiny_constants="STEP = 5\n")] == [(3, False), (11, True)]


@pytest.mark.parametrize("obstacle", ["an older processor", "another was named", "damage"])
def test_a_wheels_kernel_that_does_not_suit_is_compiled_instead(run, prebuilt, monkeypatch, obstacle):
    if obstacle == "damage":
        prebuilt.write_bytes(prebuilt.read_bytes()[:-1])
    elif obstacle == "another was named":
        monkeypatch.setattr(caching, "config", SimpleNamespace(CPU_NAME="generic", CPU_FEATURES=None))
    else:
        monkeypatch.setattr(caching, "get_host_cpu_features", lambda: {"vectors": False})
    assert [run(), run()] == [(3, True), (3, False)]


def test_two_first_runs_at_once_say_once_why_they_wait_and_a_later_run_says_nothing(tmp_path):
    for name, text in FILES.items():
        (tmp_path / f"{name}.py").write_text(text)
    script = "import logging; logging.basicConfig(level=20); from tiny_entry import twice; print(twice(1), twice(0.5))"
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "PYTHONPATH": str(ROOT)}

    def start(_):
        return subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=env, capture_output=True, text=True)

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(start, range(2))
    later = start(None)
    assert first.stdout == second.stdout == later.stdout == "3 2.5\n"
    assert max(first.stderr.count("Compiling"), second.stderr.count("Compiling")) == 1
    assert later.stderr == ""


def test_of_two_that_want_one_kernel_the_second_waits_for_the_first(tmp_path):
    path = tmp_path / "kernel"

    def read_in_turn():
        with caching.turn_to_write(path):
            return caching.read(path)

    with ThreadPoolExecutor(1) as pool, caching.turn_to_write(path):
        second = pool.submit(read_in_turn)
        time.sleep(0.1)
        caching.write(path, b"code")
    assert second.result() == b"code"


def test_the_files_longest_unused_are_pruned(tmp_path, monkeypatch):
    monkeypatch.setattr(caching, "MAX_FILES", 3)
    for name, days in (("used", 80), ("third", 2), ("fourth", 3)):
        caching.write(tmp_path / name, b"code")
        os.utime(tmp_path / name, (time.time() - days * 86400,) * 2)
    caching.read(tmp_path / "used")
    caching.write(tmp_path / "new", b"code")
    assert {file.name for file in tmp_path.iterdir()} == {"new", "used", "third"}
    os.utime(tmp_path / "third", (0, 0))
    caching.write(tmp_path / "new", b"code")
    assert {file.name for file in tmp_path.iterdir()} == {"new", "used"}
