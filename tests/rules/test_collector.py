import gc

import pytest

from fluidgraph_core import InputError, load_text


@pytest.mark.parametrize("was_running", [True, False])
def test_a_refused_load_leaves_the_garbage_collector_as_it_was(was_running):
    (gc.enable if was_running else gc.disable)()
    try:
        with pytest.raises(InputError):
            load_text("[[nodes]]")
        assert gc.isenabled() is was_running
    finally:
        gc.enable()
