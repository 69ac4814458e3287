import pytest

from tests.readers.fuzzing import mutant, survives
from tests.readers.support import EVERYTHING


@pytest.mark.parametrize("format", ["inp", "toml"])
def test_mutated_files_get_a_result_or_a_diagnosis(tmp_path, format):
    accepted = [survives(tmp_path, format, mutant(format, seed)) for seed in range(200)]
    assert 0 < sum(accepted) < len(accepted)


@pytest.mark.parametrize("capacity", ["1e-320", "11e-300"])
def test_a_valve_whose_capacity_underflows_is_analysed(tmp_path, capacity):
    assert survives(tmp_path, "inp", EVERYTHING.replace("travel 100 100", f"travel 100 {capacity}").encode())
