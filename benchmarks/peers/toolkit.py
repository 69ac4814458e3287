"""EPANET's C toolkit at its best: kept open, at its default accuracy, with no report, handing back only pressures.

As a script, given a file and N, it closes every Nth open pipe in turn; none if N is 0.
"""

import ctypes
import os
import sys
import warnings
from collections.abc import Iterable
from contextlib import closing, suppress

import numpy as np
from epanet import toolkit as en  # type: ignore[import-untyped]

DAY = 86_400
_KEEP_FLOWS, _RESET_FLOWS = 0, 10
_MOST_STEPS = 20_000
"""A tank at its limit can make EPANET step by the second."""


class Toolkit:
    def __init__(self, path: os.PathLike[str] | str, duration: int = 0, opened: bool = True) -> None:
        """Each solve is a run of this duration."""
        warnings.filterwarnings("ignore", "WARNING")  # its word for a negative pressure or a cut-off node
        self._project = project = en.createproject()
        self._duration = duration
        en.open(project, os.fspath(path), os.devnull, "")
        en.setstatusreport(project, en.NO_REPORT)
        en.setreport(project, "MESSAGES NO")
        en.settimeparam(project, en.DURATION, duration)
        en.setoption(project, en.ACCURACY, 1e-3)
        en.setoption(project, en.UNBALANCED, 10)  # or a run would stop at the first step that does not balance
        nodes = en.getcount(project, en.NODECOUNT)
        self._pressures = en.doubleArray(nodes)
        self.pressures = np.ctypeslib.as_array((ctypes.c_double * nodes).from_address(int(self._pressures.cast())))
        self.open_pipes = [
            link
            for link in range(1, en.getcount(project, en.LINKCOUNT) + 1)
            if en.getlinktype(project, link) == en.PIPE and en.getlinkvalue(project, link, en.INITSTATUS)
        ]
        if opened:
            self.open()

    def open(self) -> None:
        """Order the matrix, and solve from cold."""
        en.openH(self._project)
        self.solve(_RESET_FLOWS)

    def id_of(self, link: int) -> str:
        return str(en.getlinkid(self._project, link))

    def fail_each(self, pipes: Iterable[int], warm: bool = True) -> None:
        """A warm case starts from the flows of the one before."""
        for pipe in pipes:
            en.setlinkvalue(self._project, pipe, en.INITSTATUS, en.CLOSED)
            self.solve(_KEEP_FLOWS if warm else _RESET_FLOWS)
            en.setlinkvalue(self._project, pipe, en.INITSTATUS, en.OPEN)

    def fail_pairs(self, pipes: Iterable[int], partners: Iterable[int]) -> None:
        for pipe, partner in zip(pipes, partners, strict=True):
            en.setlinkvalue(self._project, partner, en.INITSTATUS, en.CLOSED)
            self.fail_each([pipe])
            en.setlinkvalue(self._project, partner, en.INITSTATUS, en.OPEN)

    def shrink_demands_under(self, kilopascals: float) -> None:
        """Only so does it tell how much water goes undelivered."""
        en.setoption(self._project, en.PRESS_UNITS, en.KPA)
        en.setdemandmodel(self._project, en.PDA, 0, kilopascals, 0.5)

    def fail_for(self, link_id: str, duration: int) -> None:
        """One run, in which the link and its controls come back after this many seconds."""
        project, link = self._project, en.getlinkindex(self._project, link_id)
        every_control = range(1, en.getcount(project, en.CONTROLCOUNT) + 1)
        controls = [control for control in every_control if en.getcontrol(project, control)[1] == link]

        def switch(in_service: int) -> None:
            en.setlinkvalue(project, link, en.STATUS, in_service)
            for control in controls:
                en.setcontrolenabled(project, control, in_service)

        en.initH(project, _KEEP_FLOWS)
        switch(False)
        for _ in range(_MOST_STEPS):
            now = en.runH(project)
            en.getnodevalues(project, en.PRESSURE, self._pressures)
            if not (step := en.nextH(project)):
                break
            if now < duration <= now + step:
                switch(True)

    def close(self) -> None:
        en.closeH(self._project)
        en.deleteproject(self._project)

    def solve(self, start: int = _KEEP_FLOWS) -> None:
        with suppress(Exception):  # the toolkit raises nothing narrower, and an unsolved case has taken its time
            en.initH(self._project, start)
            for _ in range(_MOST_STEPS):
                en.runH(self._project)
                en.getnodevalues(self._project, en.PRESSURE, self._pressures)
                if not (self._duration and en.nextH(self._project)):
                    break


if __name__ == "__main__":
    with closing(Toolkit(sys.argv[1])) as toolkit:
        toolkit.fail_each(toolkit.open_pipes[::step] if (step := int(sys.argv[2])) else ())
