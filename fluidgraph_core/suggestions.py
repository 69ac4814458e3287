"""The nearest names to a mistyped one."""

from collections.abc import Iterable

from fluidgraph_core.language import _


def nearest(name: str, known: Iterable[str], most: int = 3) -> list[str]:
    from difflib import get_close_matches

    folded = {candidate.casefold(): candidate for candidate in known}
    return [folded[match] for match in get_close_matches(name.casefold(), folded, most, 0.5)]


def did_you_mean(names: list[str]) -> str:
    if names:
        return _("Did you mean '{name}'?").format(name=names[0])
    return _("Check the spelling against the file.")
