from fluidgraph_core import load_text
from tests.readers.support import VILLAGE


def test_one_warning_names_everything():
    rest = " BACKFLOW ALLOWED YES\n SPECIFIC_GRAVITY 0.9\n[EMITTERS]\n hub 1\n"
    rest += "[STATUS]\n main CLOSED today\n[END]\n[DEMANDS]\n hub 9"
    [warning] = load_text(VILLAGE + rest, "inp").warnings
    for name in ("BACKFLOW", "SPECIFIC_GRAVITY", "[DEMANDS]", "main CLOSED today"):
        assert name in warning.message
    assert (warning.code, warning.source_line) == ("not_applied", "[DEMANDS]")
