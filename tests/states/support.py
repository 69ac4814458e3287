from pathlib import Path

from fluidgraph_core import load

CASES = Path(__file__).parent / "cases"
HOUR, DAY = 3600, 86400


def case(name, min_pressure="14 m", **options):
    return load(CASES / f"{name}.inp", min_pressure=min_pressure, **options)


def words(result):
    return " ".join(result.render().split())
