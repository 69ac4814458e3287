import pytest

from tests.writers.support import STREET


@pytest.fixture
def street(tmp_path):
    path = tmp_path / "street.inp"
    path.write_text(STREET)
    return path
