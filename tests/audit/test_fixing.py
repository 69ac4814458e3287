"""`check --fix` mends what can be mended in one way, and keeps every other byte."""

import os
from pathlib import Path

import pytest

from fluidgraph_core.testing import STARTER
from tests.audit.support import FAST, edited, run

SOUND = f"\ufeff# Réseau 水 diamter\n{STARTER}\n[[scenarios]]\nid = 'out'   # kept\nfailed = [\"V1\"]".replace(
    "\n", "\r\n"
)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "plant.toml"


@pytest.mark.parametrize(
    "slips",
    [
        ("diameter =", "diamter ="),
        ('"junction"', '"juncton"'),
        ('to = "J1"', 'to = "j1"'),
        ('["V1"]', '"V1"'),
        ("pipes =", "pipse =", "diameter =", "Diameter ="),
        ("resistance = 1.6e9, diameter", "resistence = 1.6e9, diametre"),
        ("id = 'out'", "id = out"),
        ("# Réseau", "; Réseau"),
    ],
)
def test_slips_are_mended_and_all_else_is_kept(file, slips):
    file.write_bytes(broken := edited(SOUND, *slips).encode())
    shown = run("check", file, "--diff")
    assert (shown.exit_code, file.read_bytes(), "\n+" in shown.stdout) == (1, broken, True)
    assert run("check", file, "--fix").exit_code == 0
    assert file.read_bytes() == SOUND.replace("'out'", '"out"' if "id = out" in slips else "'out'").encode()


@pytest.mark.parametrize(
    "slips",
    [
        ('diameter = "50 mm"', "diameter_mm = 50"),
        ('to = "J1"', 'to = "J2"'),
        ('to = "J1"', 'to = "K1"'),
        ("resistance = 5e8", "k = 5e8"),
        ("resistance = 5e8", "xv = 12"),
        ('"400 kPa"', '"400,5 kPa"'),
        ('"400 kPa"', '"400 kPs"'),
        ("id = 'out'", "id = “O'Brien"),
        ("id = 'out'", "id = “east–west”"),
        ("id = 'out'", "id = 'out'\r\nset.Main.resistance = 1,5"),
    ],
)
def test_a_guess_or_a_value_is_never_written(file, slips):
    file.write_bytes(broken := edited(SOUND, *slips).encode())
    assert (run("check", file, "--fix").exit_code, file.read_bytes()) == (1, broken)


def test_an_inp_file_keeps_its_code_page_its_mode_and_its_link(tmp_path):
    sound, real, link = f"; Château\n{FAST}".encode("cp1252"), tmp_path / "real.inp", tmp_path / "link.inp"
    real.write_bytes(sound.replace(b"feed R A", b"feed r A"))
    real.chmod(0o640)
    link.symlink_to(real)
    assert run("check", link, "--fix").exit_code == 0
    assert (real.read_bytes(), real.stat().st_mode & 0o777, link.is_symlink()) == (sound, 0o640, True)


def test_a_write_that_fails_leaves_the_file_whole(file, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    file.write_bytes(broken := edited(SOUND, "diameter =", "diamter =").encode())
    monkeypatch.setattr(os, "fsync", fail)
    done = run("check", file, "--fix")
    assert (done.exit_code, "unwritable_file" in done.stderr) == (1, True)
    assert {path: path.read_bytes() for path in Path(file.parent).iterdir()} == {file: broken}
