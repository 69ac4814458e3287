"""The TOML reader."""

import tomli

from fluidgraph_core import InputError, Parsed, Reader, Source


def read(source: Source) -> Parsed:
    text = source.content if isinstance(source.content, str) else source.content.decode("utf-8-sig")
    try:
        return Parsed(tomli.loads(text))
    except tomli.TOMLDecodeError as error:
        raise InputError.of("syntax_error", str(error)) from None


reader = Reader("toml", (".toml",), read)
