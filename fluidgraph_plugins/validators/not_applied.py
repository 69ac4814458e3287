from collections.abc import Iterator
from contextlib import suppress

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.document import Row, build_network
from fluidgraph_core.language import _
from fluidgraph_core.model import seconds_of
from fluidgraph_core.phrases import listing, sentences

_DAY = 86400.0


@validator("not_applied", "warning")
def not_applied(document: Document) -> Iterator[Problem]:
    """The file holds rules, later controls or options that could change the hydraulics and are not applied.

    ## Why
    FluidGraph solves one instant, with tanks at their initial levels. EPANET's [RULES] never act at time zero,
    and a timed control acts only once `--at` reaches its time. A converted file lists what it left behind under
    `[network] unapplied`.

    ## Example
    ```toml
    [[controls]]
    link = "V1"
    state = "closed"
    time = "6 h"
    ```

    ## Fix
    ```toml
    [[scenarios]]
    id = "after_six"
    closed = ["V1"]
    ```
    """
    unapplied, later = list(document.options.get("unapplied", ())), _later_controls(document)
    links = list(dict.fromkeys(row.values["link"] for row in later))
    parts = []
    if unapplied:
        parts.append(_("These parts of the EPANET file are not applied: {parts}.").format(parts=listing(unapplied)))
    if later:
        message = _("Timed controls later than the analysed instant are not applied. They act on these links: {links}.")
        parts.append(message.format(links=listing(links)))
    if parts:
        yield Problem(
            sentences(parts),
            ("network", "unapplied") if unapplied else later[0].path,
            _("To see their effect, write it as a scenario; --at applies the timed controls up to its time."),
            {"unapplied": unapplied, "later_controls": len(later), "controlled_links": links},
        )


def _later_controls(document: Document) -> list[Row]:
    clock_start = document.rows["times"][0].values.get("clock_start", 0.0)
    timed = [
        (row.values["time"] if "time" in row.values else (row.values["clock_time"] - clock_start) % _DAY, row)
        for row in document.rows["controls"]
        if "link" in row.values and row.values.keys() & {"time", "clock_time"}
    ]
    instant = 0.0
    if timed and document.at is not None:
        with suppress(Exception):  # only a sound network has a peak, and other rules say why this one is not
            instant = seconds_of(build_network(document, ()), document.at)
    return [row for first_time, row in timed if first_time > instant]
