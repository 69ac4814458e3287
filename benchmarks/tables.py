"""Measurements as Markdown."""

from collections.abc import Sequence

from attrs import frozen

from benchmarks.measuring import Cost

Row = Sequence[str]


@frozen
class Table:
    title: str
    headings: Row
    rows: Sequence[Row]

    def markdown(self) -> str:
        rows = (self.headings, ["---"] * len(self.headings), *self.rows)
        return "\n".join([f"### {self.title}", "", *(f"| {' | '.join(row)} |" for row in rows)])


@frozen
class Target:
    least: float | None = None
    most: float | None = None

    def judge(self, figure: float, unit: str = "×") -> Row:
        """The cells under `JUDGED`."""
        if self.least is not None:
            return f"{figure:.2f}{unit}", f"≥ {self.least:g}{unit}", verdict(figure >= self.least)
        if self.most is not None:
            return f"{figure:.2f}{unit}", f"≤ {self.most:g}{unit}", verdict(figure <= self.most)
        return f"{figure:.2f}{unit}", "", ""


NO_TARGET = Target()
JUDGED = ("Measured", "Target", "Verdict")


def verdict(is_met: bool) -> str:
    return "met" if is_met else "**missed**"


def cell(cost: Cost) -> str:
    size, unit = (1, "s") if cost.seconds >= 1 else (1e-3, "ms") if cost.seconds >= 1e-3 else (1e-6, "µs")
    return f"{cost.seconds / size:.3g} {unit}, {cost.megabytes:.0f} MB"


def ratio_row(label: str, first: Cost, second: Cost, target: Target = NO_TARGET) -> Row:
    """Two costs, and the first's time over the second's."""
    return label, cell(first), cell(second), *target.judge(first.seconds / second.seconds)
