import pytest

from fluidgraph_plugins.domains.heat.tables import VARIABLE


@pytest.fixture(autouse=True)
def built_in_tables(monkeypatch):
    monkeypatch.delenv(VARIABLE, raising=False)
