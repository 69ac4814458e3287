"""Small networks, and short ways to ask what becomes of a file."""

import pytest

from fluidgraph_core import InputError, default_engine
from fluidgraph_core.plugins import reading
from tests.support import EXAMPLES, NETWORKS, SHARED

TOWN = EXAMPLES / "town.inp"
TWO_BRANCHES = (EXAMPLES / "example.toml").read_text(encoding="utf-8")
PUBLIC_FILES = sorted([*NETWORKS.glob("*.inp"), *SHARED.glob("cases/*.inp")])

VILLAGE = """\
[JUNCTIONS]
 hub 10 4
 mill 12 3
[RESERVOIRS]
 lake 60
[PIPES]
 main lake hub 800 150 120
 spur hub mill 400 100 110
[OPTIONS]
 UNITS LPS
"""

EVERYTHING = """\
[JUNCTIONS]
 a 10 4 day
 b 12 3
 c 11 -0.5
 d 9 1
 e 8 1
 f 8 1
 g 7 1
 h 7 1
 i 6 1
 j 6 1
 k 5
[RESERVOIRS]
 lake 60 day
[TANKS]
 tower 70 3 1 6 12 0 shape YES
[PIPES]
 1 lake a 800 150 120 0.5 OPEN
 2 a b 400 100 110 CV
 3 b c 300 100 110 2
 4 c tower 200 100 130 0 CLOSED
 a a c 250 100 100
[PUMPS]
 lift a k HEAD one SPEED 0.9
 boost a k POWER 5 PATTERN day
[VALVES]
 prv b d 100 PRV 20 1
 psv c e 100 PSV 15
 fcv c f 100 FCV 2
 tcv c g 100 TCV 8
 pbv c h 100 PBV 3
 gpv c i 100 GPV loss
 pcv c j 100 PCV 40 2 travel
[DEMANDS]
 b 1 day
 b 2
[EMITTERS]
 d 0.4
[LEAKAGE]
 3 20 0.5
[STATUS]
 tcv OPEN
 prv 22
 lift 0.8
[PATTERNS]
 day 1.1 0.9
 day 1.3
 1 0.7 1.2
[CURVES]
 one 20 30
 loss 0 0
 loss 10 4
 travel 0 0
 travel 100 100
 shape 0 0
 shape 6 600
[CONTROLS]
 LINK 4 OPEN IF NODE tower BELOW 2
 LINK prv 18 IF NODE b ABOVE 90
 LINK fcv 3 AT TIME 2:30
 LINK lift CLOSED AT CLOCKTIME 10 PM
[RULES]
 RULE night
 IF SYSTEM CLOCKTIME >= 10 PM
 OR TANK tower LEVEL BELOW 2
 AND VALVE prv STATUS NOT ACTIVE
 THEN VALVE fcv SETTING IS 2.5
 AND PIPE 3 SETTING IS 1
 ELSE PUMP lift STATUS IS CLOSED
 PRIORITY 2
[TIMES]
 DURATION 2 DAYS
 PATTERN TIMESTEP 90 MIN
 PATTERN START 1:30
 START CLOCKTIME 6 AM
[OPTIONS]
 UNITS LPS
 SPECIFIC GRAVITY 0.95
 EMITTER EXPONENT 0.6
 DEMAND MULTIPLIER 1.5
[COORDINATES]
 a 1 2
[VERTICES]
 2 1.5 2.5
 2 3 4
[TAGS]
 NODE a school
 LINK 2 iron
[TITLE]
 one of each; made up
"""


def parsed(text, format="inp"):
    registry = default_engine().registry
    return reading.parse(registry, reading.source_of(registry, {}, None, text), format)


def row(text, table, name):
    return next(row for row in parsed(text).tables[table] if row["id"] == name)


def written(folder, content, name="network.toml"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def errors_of(load, *arguments, **options):
    with pytest.raises(InputError) as caught:
        load(*arguments, **options)
    return caught.value.errors


def under_caret(place):
    text = place.source_line if hasattr(place, "source_line") else place.text
    return text[place.column - 1 :]
