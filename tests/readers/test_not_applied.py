import pytest

from fluidgraph_core import analyze, load_text
from tests.readers.support import VILLAGE

TIMED = f"""{VILLAGE}
[PATTERNS]
 1 1 1 1 2
[TIMES]
 START CLOCKTIME 10 PM
[CONTROLS]
 LINK main OPEN AT TIME 0
 LINK main OPEN AT TIME 2
 LINK spur OPEN AT CLOCKTIME 4 AM
"""


@pytest.mark.parametrize(
    ("at", "links"), [(None, [["main", "spur"]]), ("2:00", [["spur"]]), ("peak", [["spur"]]), ("6:00", [])]
)
def test_only_controls_later_than_the_instant_are_named(at, links):
    assert [warning.context["controlled_links"] for warning in load_text(TIMED, "inp", at=at).warnings] == links


def test_one_warning_names_everything():
    rest = "[RULES]\n RULE night\n IF SYSTEM TIME > 1\n[EMITTERS]\n hub 1\n[OPTIONS]\n BACKFLOW ALLOWED YES\n"
    rest += " SPECIFIC_GRAVITY 0.9\n[STATUS]\n main CLOSED today\n[END]\n[DEMANDS]\n hub 9"
    [warning] = [w for w in analyze(load_text(TIMED + rest, "inp")).warnings if w.code == "not_applied"]
    for name in ("RULE night", "BACKFLOW", "SPECIFIC_GRAVITY", "[DEMANDS]", "main CLOSED today", "spur"):
        assert name in warning.message
    assert warning.source_line == "[DEMANDS]"
