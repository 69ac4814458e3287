import pytest

from tests.readers.fuzzing import mutant, survives


@pytest.mark.parametrize("format", ["inp", "toml"])
def test_mutated_files_get_a_result_or_a_diagnosis(tmp_path, format):
    accepted = [survives(tmp_path, format, mutant(format, seed)) for seed in range(200)]
    assert 0 < sum(accepted) < len(accepted)
