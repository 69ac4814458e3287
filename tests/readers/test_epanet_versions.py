"""Files that EPANET 2.2 and 2.3 read differently, against both toolkits."""

import ctypes
import os
from importlib.util import find_spec
from pathlib import Path

import pytest
from click.testing import CliRunner
from epanet import toolkit as en

from fluidgraph_core import analyze, load, load_text
from fluidgraph_plugins.cli.main import main
from tests.readers.support import VILLAGE, errors_of, written
from tests.toolkit import opened

REDUCED = VILLAGE + "[JUNCTIONS]\n low 2 1\n[VALVES]\n v mill low 100 PRV 12\n[OPTIONS]\n ACCURACY 1e-5\n"
OLD_TOOLKIT = Path(find_spec("wntr").origin).parent / "epanet/libepanet/linux-x64/libepanet22.so"


def old_head(path, node):
    toolkit, head = ctypes.CDLL(str(OLD_TOOLKIT), os.RTLD_DEEPBIND), ctypes.c_float()
    assert toolkit.ENopen(bytes(path), bytes(path.with_suffix(".rpt")), b"") == 0
    toolkit.ENopenH(), toolkit.ENinitH(0), toolkit.ENrunH(ctypes.byref(ctypes.c_long()))
    toolkit.ENgetnodevalue(node, en.HEAD, ctypes.byref(head))
    toolkit.ENcloseH(), toolkit.ENclose()
    return head.value


def new_head(path, node):
    with opened(path) as project:
        en.openH(project), en.initH(project, 0), en.runH(project)
        return en.getnodevalue(project, node, en.HEAD)


@pytest.mark.skipif(not hasattr(os, "RTLD_DEEPBIND") or os.uname().machine != "x86_64", reason="needs Linux on x86")
@pytest.mark.parametrize(
    ("rows", "node", "cause"),
    [
        ("PRESSURE PSI", 3, "PRESSURE"),
        ("UNITS GPM\n PRESSURE METERS", 3, "PRESSURE"),
        ("SPECIFIC GRAVITY 0.9", 3, "SPECIFIC GRAVITY"),
        ("PRESSURE KPA\n[EMITTERS]\n mill 0.3", 2, "PRESSURE"),
    ],
)
def test_each_version_gives_its_own_heads(tmp_path, rows, node, cause):
    path = written(tmp_path, REDUCED + rows, "a.inp")
    metres = 0.3048 if "GPM" in rows else 1
    heads = {"2.2": old_head(path, node) * metres, "2.3": new_head(path, node) * metres}
    assert abs(heads["2.2"] - heads["2.3"]) > 1
    for version, head in heads.items():
        network = load(path, epanet_version=version)
        name = ("mill", "low")[node - 2]
        assert next(n.head for n in analyze(network).nodes if n.node_id == name) == pytest.approx(head, abs=1e-3)
        assert "epanet_version" not in [warning.code for warning in network.warnings]
    [warning] = [warning for warning in load(path).warnings if warning.code == "epanet_version"]
    assert cause in warning.message
    assert warning.source_line.strip().startswith(cause)


@pytest.mark.parametrize(
    "text", [VILLAGE + "PRESSURE PSI", REDUCED + "PRESSURE KPA", REDUCED + "PRESSURE PSI\n BACKFLOW ALLOWED NO"]
)
def test_no_warning_where_only_one_answer_exists(text):
    assert not load_text(text, "inp").warnings


def test_the_version_is_chosen_in_a_wrapper_or_on_the_command_line(tmp_path):
    path = written(tmp_path, REDUCED + "PRESSURE PSI", "a.inp")
    wrapper = written(tmp_path, '[network]\nimport = "a.inp"\nepanet_version = 2.2')
    assert (load(wrapper).links[2].setting, load(wrapper).warnings) == (pytest.approx(12 * 9806.65), ())
    assert load(wrapper, epanet_version="2.3").links[2].setting == load(path).links[2].setting
    assert (
        'setting = "117.6798 kPa"' in CliRunner().invoke(main, ["convert", str(path), "--epanet-version", "2.2"]).output
    )
    assert [error.code for error in errors_of(load, path, epanet_version="3")] == ["invalid_choice"]
