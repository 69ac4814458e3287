"""What every suite is given: the networks, a scratch folder and the ways to measure."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from attrs import Factory, frozen

from benchmarks.measuring import Cost, Job, best_of, cost_of_call, cost_of_process
from benchmarks.networks import EXAMPLES, Generated

FLUIDGRAPH = Path(sys.executable).with_name("fluidgraph")


@frozen
class Bench:
    networks: Path
    scratch: Path
    cpu_time: bool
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

    def call(self, job: Job, *arguments: object) -> Cost:
        return cost_of_call(job, arguments, self.cpu_time)

    def once(self, *words: object, **variables: str) -> Cost:
        return cost_of_process(words, os.environ | variables, self.cpu_time)

    def process(self, *words: object) -> Cost:
        return best_of(lambda: self.once(*words))
