"""EPANET's toolkit, stepped by hand through a case's events. Its projects are in metres and litres a second."""

from collections import defaultdict

import numpy as np
from epanet import toolkit as en

from fluidgraph_plugins.outages import Happening
from tests.toolkit import opened


def stepped_levels(path, network, case, tanks):
    """`[step, (time, level of each tank)]`. Events fall on its steps, and no rule names a link that one holds."""
    start, duration, horizon, _stop = case.timing[0].tolist()
    timeline = defaultdict(list)
    for after, value, element, kind in case.events[0].tolist():
        if kind != Happening.NOTHING:
            timeline[start + after].append((kind, network.elements[element].id, value))
            if kind < Happening.RESTORE and after < duration:
                timeline[start + duration].insert(0, (Happening.RESTORE, network.elements[element].id, 0.0))
    with opened(path) as project:
        en.setflowunits(project, en.LPS)
        en.setoption(project, en.PRESS_UNITS, en.METERS)
        en.setoption(project, en.ACCURACY, 1e-6)
        en.settimeparam(project, en.DURATION, start + horizon)
        nodes, rows, time, step, undo = [en.getnodeindex(project, tank) for tank in tanks], [], 0, 1, defaultdict(list)
        en.openH(project)
        en.initH(project, 0)
        while step:
            for kind, name, value in timeline.pop(time, ()):
                _apply(project, kind, name, value, undo[name], network.instant.weight)
            en.runH(project)
            rows.append([time, *(en.getnodevalue(project, node, en.PRESSURE) for node in nodes)])
            time += (step := en.nextH(project))
    assert all(missed > time for missed in timeline), "an event fell between EPANET's steps"
    return np.array(rows)


def _apply(project, kind, name, value, undo, weight):
    def change(get, put, index, code, new):
        old = get(project, index, code)
        undo.append(lambda: put(project, index, code, old))
        put(project, index, code, new)

    if kind == Happening.RESTORE:
        while undo:
            undo.pop()()
    elif kind == Happening.FOUND_LEVEL:
        en.setnodevalue(project, en.getnodeindex(project, name), en.TANKLEVEL, value)
    elif kind == Happening.LEAK:
        change(en.getnodevalue, en.setnodevalue, en.getnodeindex(project, name), en.EMITTER, 1000 * value)
    elif kind == Happening.DEMAND:
        node = en.getnodeindex(project, name)
        en.addpattern(project, flat := f"flat{node}")
        change(en.getnodevalue, en.setnodevalue, node, en.PATTERN, en.getpatternindex(project, flat))
        change(en.getnodevalue, en.setnodevalue, node, en.BASEDEMAND, 1000 * value)
    elif kind in (Happening.SET, Happening.FOUND_SETTING):
        link = en.getlinkindex(project, name)
        scale = {en.PRV: 1 / weight, en.FCV: 1000}.get(en.getlinktype(project, link), 1)
        change(en.getlinkvalue, en.setlinkvalue, link, en.SETTING, scale * value)
    else:
        link = en.getlinkindex(project, name)
        for control in range(1, en.getcount(project, en.CONTROLCOUNT) + 1):
            if kind < Happening.RESTORE and en.getcontrol(project, control)[1] == link:
                en.setcontrolenabled(project, control, 0)
                undo.append(lambda control=control: en.setcontrolenabled(project, control, 1))
        change(en.getlinkvalue, en.setlinkvalue, link, en.STATUS, int(kind in (Happening.OPEN, Happening.FOUND_OPEN)))
