"""What lies ahead of an analysis, in words."""

from collections.abc import Iterable, Iterator
from typing import Any

from attrs import evolve

from fluidgraph_core import AnalysisResult
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_core.results import plain_rows
from fluidgraph_plugins.clock import duration_text, time_text
from fluidgraph_plugins.reporting.doubts import doubt_sentences
from fluidgraph_plugins.reporting.model import Tone
from fluidgraph_plugins.reporting.ranking import in_service

_NAMED = 5


def harmed_later(result: AnalysisResult, load_id: str | None = None) -> dict[str, float]:
    """The loads that are not out yet but will be harmed, each with the time, the first first."""
    return {id: time for id, time in _harmed_at_other_times(result, load_id).items() if time >= result.time}


def _harmed_at_other_times(result: AnalysisResult, load_id: str | None) -> dict[str, float]:
    if (outlook := result.outlook) is None:
        return {}
    out = {load.load_id for load in result.loads if not in_service(load.status)}
    harms = zip(outlook.loads, outlook.harmed_after, strict=False)
    return {id: outlook.since + after for id, after in harms if id not in out and load_id in (None, id)}


def bodes_ill(result: AnalysisResult, load_id: str | None = None) -> bool:
    """Whether the look ahead finds harm, to any load or to one, or cannot tell."""
    if (outlook := result.outlook) is None:
        return False
    in_doubt = bool(outlook.doubts) or not outlook.supported
    return in_doubt or (bool(outlook.loads) if load_id is None else load_id in outlook.loads)


def passes(result: AnalysisResult) -> bool:
    """What `--strict` asks."""
    outlook = result.outlook
    if result.doubts or not result.loads or (outlook and (outlook.doubts or not outlook.supported)):
        return False
    lost = {load.load_id for load in result.loads if load.status != "NORMAL"}.union(outlook.loads if outlook else ())
    spare = {id for service in result.services for id in service.loads}
    return lost <= spare and all(
        each.status == "NORMAL" and len(set(each.loads) - lost) >= each.needs for each in result.services
    )


def tone_ahead(result: AnalysisResult, now: Tone, load_id: str | None = None) -> Tone:
    if _harmed_at_other_times(result, load_id):
        return "bad"
    draining = result.outlook.draining_tanks if result.outlook else _hours_stored(result, load_id)
    doubtful = bodes_ill(result, load_id) or draining or result.doubts
    return "warning" if doubtful and now == "good" else now


def outlook_sentences(result: AnalysisResult, load_id: str | None = None) -> Iterator[str]:
    """What a conclusion leads with. There is nothing to say of a day that brings nothing new."""
    if (outlook := result.outlook) is None:
        if load_id is None and (stored := _hours_stored(result)):  # a load's own reason says as much
            yield _("Tanks alone supply {loads}, and may be empty in {hours:.1f} h at the present draw.").format(
                loads=listing(list(stored), _NAMED), hours=min(stored.values())
            )
        return
    if later := harmed_later(result, load_id):
        first = min(later.values())
        yield _("Harm comes later, from {time}, {delay} into the outage: {loads}.").format(
            time=time_text(first, result.clock_start),
            delay=duration_text(first - outlook.since),
            loads=listing(list(later), _NAMED),
        )
    if earlier := {id: time for id, time in _harmed_at_other_times(result, load_id).items() if id not in later}:
        yield _("The outage has done harm already, from {time}, and may do so again: {loads}.").format(
            time=time_text(min(earlier.values()), result.clock_start), loads=listing(list(earlier), _NAMED)
        )
    seen = {doubt.code for doubt in result.doubts}
    if not outlook.loads and (said := list(doubt_sentences(each for each in outlook.doubts if each.code not in seen))):
        yield from (_("The day ahead is in doubt, so the outage is not known to be harmless."), *said)
    if outlook.draining_tanks:
        yield _("The outage drains these tanks: {tanks}.").format(tanks=listing(outlook.draining_tanks, _NAMED))
    if not outlook.supported:
        yield _("The day ahead could not be solved, so the outage is not known to be harmless.")


def after_outlook(result: AnalysisResult, ahead: Iterable[str], now: str) -> str:
    """What holds at the instant, marked as such where it follows what is to come."""
    when = _("At {time}: {text}").format(time=time_text(result.time, result.clock_start), text=now)
    return sentences([lead, when]) if (lead := sentences(ahead)) else now


def _hours_stored(result: AnalysisResult, load_id: str | None = None) -> dict[str, float]:
    """The time left to an outage's loads on draining tanks: all there is to go by without a look ahead."""
    if not (result.failed or any(values.get("state") == "closed" for values in result.changes.values())):
        return {}
    asked = (load for load in result.loads if load_id in (None, load.load_id))
    return {load.load_id: load.storage_hours for load in asked if load.storage_hours is not None}


def outlook_for(result: AnalysisResult, load_id: str) -> dict[str, Any] | None:
    """As JSON, and as far as it concerns one load."""
    if (outlook := result.outlook) is None:
        return None
    own = {id: after for id, after in zip(outlook.loads, outlook.harmed_after, strict=False) if id == load_id}
    return plain_rows([evolve(outlook, first_harm=own.get(load_id), loads=(*own,), harmed_after=(*own.values(),))])[0]


def outlook_assumed(result: AnalysisResult) -> Iterator[str]:
    if outlook := result.outlook:
        yield _("Look ahead: the outage starts at {start} and is followed until {end}.").format(
            start=time_text(outlook.since, result.clock_start), end=time_text(outlook.until, result.clock_start)
        )
