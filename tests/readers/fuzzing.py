"""Mutates sound files and runs each through the product.  python -m tests.readers.fuzzing inp|toml CPU_SECONDS"""

import faulthandler
import json
import random
import re
import sys
import tempfile
import time
import warnings
from itertools import count
from pathlib import Path

from fluidgraph_core import InputError, analyze, load
from fluidgraph_plugins.readers.toml.writing import to_toml
from tests.readers.support import EVERYTHING, TOWN, TWO_BRANCHES, VILLAGE, parsed

WRAPPER = """\
[network]
import = "village.inp"
[defaults.load]
min_pressure = "20 m"
[[pipes]]
id = "main"
failure_rate = "0.1 /km/year"
[[scenarios]]
id = "a"
closed = ["spur"]
set.hub.demand = "2 L/s"
[[scenarios]]
id = "b"
extends = "a"
set = { main = { diameter = 0.2 } }
"""
SEEDS = {
    "inp": [EVERYTHING, EVERYTHING + "[OPTIONS]\n DEMAND MODEL PDA\n HEADLOSS D-W\n", VILLAGE, TOWN.read_text()],
    "toml": [TWO_BRANCHES, WRAPPER, to_toml(parsed(EVERYTHING).tables)],
}
NUMBERS = ["0", "-1", "1", "0.5", "100", "1e308", "-1e308", "1e-320", "1e30", "1e-30", "nan", "inf", "9" * 400]
ODDITIES = [
    *NUMBERS,
    *"[]{}\"';#=,.*:\n\r\0\\é水\u00a0",
    *("", '""', '"""', "[]", "{}", "[[]]", "[{}]", "[[0, 0]]", "true", "1979-05-27", '"1e999 m"', '"3 bar"', "12:00"),
    *("OPEN", "CLOSED", "CV", "DISABLED", "PM", "MULTIPLY", "[END]", "[RULES]", "[TANKS]", "[STATUS]", "[[nodes]]"),
]


def mutant(format, seed):
    rng = random.Random(seed)
    text = rng.choice(SEEDS[format])
    for _ in range(rng.choice([1, 1, 2, 3, 8])):
        pattern = rng.choice([r"\b\d[\d.e]*", r"\b\d[\d.e]*", r'"[^"\n]*"|\w+', r"(?<== ).+|\S+$", r".*\n", r"."])
        if spans := list(re.finditer(pattern, text, re.MULTILINE)):
            span, other = rng.choice(spans), rng.choice(spans)[0]
            new = rng.choice([other, other, span[0] + other, rng.choice(NUMBERS), rng.choice(ODDITIES), ""])
            text = text[: span.start()] + new + text[span.end() :]
    content = text.encode()
    return content[: rng.randrange(len(content) + 1)] if rng.random() < 0.03 else content


def survives(folder, format, content):
    """Whether the file was accepted. Anything but a diagnosis or a result is an AssertionError or worse."""
    (folder / "village.inp").write_text(VILLAGE)
    (path := folder / f"mutant.{format}").write_bytes(content)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            network = load(path)
            results = [analyze(network, name) for name in (None, *(scenario.id for scenario in network.scenarios))]
    except InputError as error:
        results, diagnostics = [], error.diagnostics
    else:
        diagnostics = [warning for result in results for warning in result.warnings]
    json.dumps([item.to_dict() for item in (*results, *diagnostics)], allow_nan=False)
    crashes = [diagnostic.message for diagnostic in diagnostics if diagnostic.code == "internal_error"]
    assert not crashes, crashes
    return bool(results)


def main(format, seconds, first_seed=0):
    deadline, accepted, failed, slowest = time.process_time() + float(seconds), 0, 0, 0.0
    with tempfile.TemporaryDirectory() as folder:
        for tried, seed in enumerate(count(int(first_seed)), 1):
            faulthandler.dump_traceback_later(600, exit=True)  # a hang ends the run and shows where
            started = time.process_time()
            try:
                accepted += survives(Path(folder), format, mutant(format, seed))
            except Exception as error:
                failed += 1
                print(f"seed {seed}: {error!r:.150}", flush=True)
            slowest = max(slowest, time.process_time() - started)
            if time.process_time() > deadline:
                print(f"{tried} files, {accepted} accepted, {failed} failed, slowest {slowest:.2f} s")
                break
    return failed > 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
