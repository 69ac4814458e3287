"""Digests of all that a piece of work depends on, which are the same in every process."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence, Set
from functools import partial
from types import FunctionType

import attrs
import numpy as np

from fluidgraph_core import Engine, Network, Situation


def fingerprint(*values: object) -> bytes:
    """Of arrays, plain values, containers, attrs classes, networks, and whatever has an `identity`."""
    digest = hashlib.sha256()
    for piece in _pieces(values):
        digest.update(len(piece).to_bytes(8) + piece)
    return digest.digest()


def _pieces(value: object) -> Iterator[bytes]:
    if isinstance(value, np.ndarray):
        yield f"{value.dtype} {value.shape}".encode()
        if value.dtype.names:  # the padding between fields holds anything
            yield from _pieces([value[name] for name in value.dtype.names])
        else:
            yield from _pieces(value.tolist()) if value.dtype.hasobject else [value.tobytes()]
    elif isinstance(value, Network):
        yield value.derived(_of_network)
    elif (parts := _parts(value)) is not None:
        yield f"{len(parts)} parts".encode()
        for part in parts:
            yield from _pieces(part)
    elif type(value).__repr__ is object.__repr__:
        raise TypeError(f"a checkpoint cannot tell one {type(value).__name__} from another; give it an 'identity'")
    else:
        yield ascii(value).encode()


def _parts(value: object) -> Sequence[object] | None:
    match value:
        case Situation():
            return [value.network, sorted(value.failed | value.closed)]
        case Engine():
            return sorted(value.registry.collect("solvers"))
        case FunctionType():
            return [value.__module__, value.__qualname__]
        case partial():
            return [value.func, value.args, value.keywords]
        case tuple() | list():
            return list(value)
        case Mapping():
            return list(value.items())
        case Set():
            return sorted(map(fingerprint, value))
    if hasattr(value, "identity"):
        return [value.identity]
    kind = type(value)
    return [getattr(value, field.name) for field in attrs.fields(kind)] if attrs.has(kind) else None


def _of_network(network: Network) -> bytes:
    model = (network.options, network.fluid, network.times, network.elements, network.patterns)
    return fingerprint(ascii((model, network.controls, network.rules, network.settings, network.at)))
