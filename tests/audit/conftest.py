from pathlib import Path

import pytest

from tests.audit.support import FAST, write


@pytest.fixture
def model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write(Path("models/fast.inp"), FAST)
