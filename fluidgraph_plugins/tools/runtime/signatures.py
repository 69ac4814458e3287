"""Tells a network, however broken, from another file with the same suffix, such as `secrets.toml`."""

import re
from pathlib import Path

_SIGNATURES = {
    ".toml": (
        (
            rb"(?m)^\W{0,20}(?:nodes?|pipes?|valves?)[ \t]*(?:\]|=[ \t]*\[)",
            rb"pressure|_flow|resistance|diameter|elevation|junction",
        ),
        (rb"\bimport[ \t]*=.{1,4096}\.inp\b",),
    ),
    ".inp": ((rb"\[(?:junctions|reservoirs|tanks|pipes)",),),
}
"""A network matches every pattern of one group."""


def may_be_network(path: Path) -> bool:
    """True for a suffix whose content is not known here, such as that of a plugin's reader."""
    if not (groups := _SIGNATURES.get(path.suffix.lower())):
        return True
    content = path.read_bytes().replace(b"\0", b"")  # UTF-16 pads each letter
    return any(all(re.search(pattern, content, re.IGNORECASE) for pattern in group) for group in groups)
