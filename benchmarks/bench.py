"""What every suite is given: the networks, a scratch folder and the ways to measure."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from attrs import Factory, frozen

from benchmarks.measuring import Cost, Job, best_of, cost_of_call, cost_of_process
from benchmarks.networks import EXAMPLES, Generated
from fluidgraph_core import load

FLUIDGRAPH = Path(sys.executable).with_name("fluidgraph")


@frozen
class Bench:
    networks: Path
    scratch: Path
    cpu_time: bool
    quick: bool = False
    """Leave out the slowest rows and those with no target."""
    absent: set[str] = Factory(set)

    def warm_up(self) -> None:
        """Put compiled kernels and bytecode in place, as they are from a user's second run on."""
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        self.once(FLUIDGRAPH, "sweep", EXAMPLES / "town.inp", "--format", "html")

    def public(self, *names: str) -> Iterator[Path]:
        for path in (self.networks / f"{name}.inp" for name in names):
            if path.is_file():
                yield path.resolve()
            else:
                self.absent.add(path.name)

    def generated(self, network: Generated) -> Path:
        path = self.scratch / network.file_name
        if not path.exists():
            with path.open("w", encoding="utf-8") as file:
                file.writelines(f"{line}\n" for line in network.lines())
        return path

    def pressure_driven(self, original: Path) -> Path:
        """A copy in which loads draw less under 30 of the file's units of pressure."""
        path = self.scratch / f"{original.stem}-pressure-driven.inp"
        options = b"\n[OPTIONS]\nDemand Model PDA\nMinimum Pressure 0\nRequired Pressure 30\n"
        path.write_bytes(re.split(rb"(?i)\[END\]", original.read_bytes())[0] + options)
        return path

    def rates(self, network: Path) -> Path:
        """A table that gives every link one failure in ten years, and eight hours to repair."""
        path = self.scratch / f"{network.stem}-rates.csv"
        rows = "".join(f"{link.id},0.1,8\n" for link in load(network).links)
        path.write_text(f"link,failure_rate (/year),repair_time (h)\n{rows}", encoding="utf-8")
        return path

    def call(self, job: Job, *arguments: object) -> Cost:
        return cost_of_call(job, arguments, self.cpu_time)

    def once(self, *words: object, **variables: str) -> Cost:
        return cost_of_process(words, os.environ | variables, self.cpu_time)

    def process(self, *words: object) -> Cost:
        return best_of(lambda: self.once(*words))
