import pytest
import tomli
import tomli_w
from hypothesis import given
from hypothesis import strategies as st

from fluidgraph_plugins.readers.toml.locator import Locator
from tests.readers.support import under_caret

TRICKY = '''\
# [[nodes]] in a comment
pipes = [
  { id = "A", to = "x]}" },  # a comment with ] and "
  { id = 'B', curve = [[1, 2],
[3, 4]] },
]
fluid.density = 998

[[nodes]]
id = "first"
note = """
[[nodes]]
id = "inside \\""" a string"
"""
when = 1979-05-27 07:32:00

  [[ "nodes" ]]
id = "second"
[[nodes.demands]]
flow = 1
[[nodes.demands]]
flow = 2

[[scenarios]]
set."L.1".min_flow = 3
[scenarios.set.'泵']
pressure = 4
'''


@pytest.mark.parametrize(
    ("path", "line", "start"),
    [
        (("pipes", 0, "to"), 3, "to ="),
        (("pipes", 1), 4, "{ id = 'B'"),
        (("pipes", 1, "curve", 1, 1), 5, "4]]"),
        (("fluid", "density"), 7, "fluid.density"),
        (("nodes", 0, "id"), 10, 'id = "first"'),
        (("nodes", 0, "when"), 15, "when"),
        (("nodes", 1, "id"), 18, 'id = "second"'),
        (("nodes", 1, "missing"), 17, '[[ "nodes" ]]'),
        (("nodes", 1, "demands", 1, "flow"), 22, "flow = 2"),
        (("scenarios", 0, "set", "L.1", "min_flow"), 25, "set."),
        (("scenarios", 0, "set", "泵", "pressure"), 27, "pressure"),
    ],
)
def test_paths_are_found_in_every_form(path, line, start):
    assert tomli.loads(TRICKY)
    place = Locator(TRICKY, None)(path)
    assert place.line == line
    assert under_caret(place).startswith(start)


def test_a_path_with_no_ancestor_has_no_place():
    assert Locator(TRICKY, None)(("valves", 0)) is None


TEXTS = st.text("ab.\"'[]{}#=,\n\\ 泵", max_size=6)
VALUES = st.recursive(
    st.just(0) | TEXTS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3)
)


@given(st.dictionaries(TEXTS, VALUES, max_size=4), st.booleans())
def test_every_number_that_tomli_w_writes_is_found(tables, multiline):
    paths = []

    def marked(value, path):
        if isinstance(value, dict):
            return {key: marked(item, (*path, key)) for key, item in value.items()}
        if isinstance(value, list):
            return [marked(item, (*path, index)) for index, item in enumerate(value)]
        paths.append(path)
        return value or 1000 + len(paths)

    tables = marked(tables, ())
    locate = Locator(tomli_w.dumps(tables, multiline_strings=multiline), None)
    for path in paths:
        value = tables
        for step in path:
            value = value[step]
        assert isinstance(value, str) or str(value) in under_caret(locate(path))
