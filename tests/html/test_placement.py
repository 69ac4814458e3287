import sys

import numpy as np
import pytest

from fluidgraph_core import InputError
from fluidgraph_plugins.renderers.html.placement import placed

NAN = complex("nan")


@pytest.fixture(params=["with Graphviz", "without"])
def either_layout(request, monkeypatch):
    if request.param == "without":
        monkeypatch.setitem(sys.modules, "pygraphviz", None)
        monkeypatch.setattr("subprocess.run", None)


def binary_tree(count):
    return [((node - 1) // 2, node) for node in range(1, count)]


def test_a_small_plant_runs_from_its_source_to_the_right_however_its_links_are_written(either_layout):
    points = placed(np.full(4, NAN), [(0, 1), (1, 2), (3, 2)], sources=[3])
    assert np.argsort(points.real).tolist() == [3, 2, 1, 0]


@pytest.mark.parametrize("count", [1, 30, 100, 500])
def test_a_layout_is_repeatable_quiet_and_keeps_nodes_apart(count, capfd, either_layout):
    ends = binary_tree(count)[:-3]  # the last nodes are islands
    first, second = (placed(np.full(count, NAN), ends, [0]) for _run in range(2))
    assert first.tolist() == second.tolist()
    assert len(set(first.tolist())) == count
    assert capfd.readouterr() == ("", "")


def test_nodes_without_coordinates_are_fitted_among_those_with():
    given = np.array([0, NAN, 200, 200 + 100j, NAN, NAN, NAN])
    points = placed(given, [(0, 1), (1, 2), (2, 3), (3, 4), (3, 5)], [0])
    assert points[[0, 2, 3]].tolist() == [0, 200, 200 + 100j]
    assert points[1] == 100
    assert np.abs(points[4:6] - points[3]) == pytest.approx([100, 100], rel=0.1)
    assert abs(points[4] - points[5]) > 50
    assert points[6].real > 200


def test_one_placed_node_is_enough(either_layout):
    points = placed(np.array([5 + 5j, NAN, NAN]), [(0, 1), (1, 2)], [0])
    assert points[0] == 5 + 5j
    assert np.isfinite(points).all()
    assert len(set(points.tolist())) == 3


def test_loops_several_sources_and_patches_between_placed_nodes_keep_nodes_apart(either_layout):
    grid = [(n, n + 1) for n in range(24) if n % 5 < 4] + [(n, n + 5) for n in range(20)]
    given = np.full(25, NAN)
    assert len(set(placed(given, grid, [0, 1, 24]).tolist())) == 25
    given[[0, 4, 24]] = 0, 400, 400 + 400j
    points = placed(given, grid, [0])
    assert np.isfinite(points).all()
    assert len(set(points.tolist())) == 25


def test_a_broken_graphviz_is_a_diagnostic(tmp_path, monkeypatch):
    (tmp_path / "pygraphviz.py").write_text("raise ImportError('no Graphviz here')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(InputError, match=r"layout_failed.*no Graphviz here"):
        placed(np.full(2, NAN), [(0, 1)], [0])


def test_runs_of_pipe_in_a_large_network_stay_in_line_and_apart():
    ring = [(node, (node + 1) % 600) for node in range(600)]
    triangles = [(end, 600 + n) for n in range(10) for end in (60 * n, 60 * n + 1)]
    points = placed(np.full(610, NAN), ring + triangles, [0])
    lengths = np.abs([points[a] - points[b] for a, b in ring + triangles])
    assert len(set(points.tolist())) == 610
    assert 0 < lengths.min() <= lengths.max() < np.ptp(points.real) / 10
