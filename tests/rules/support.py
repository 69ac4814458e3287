"""Networks as plain data, and what the checks say of them."""

import pytest
import tomli

from fluidgraph_core import InputError, default_engine
from fluidgraph_core.testing import over_starter

WATER = "fluid.density = 1000\n"
HEIGHTS = WATER + "defaults = { pump.elevation = 0, junction.elevation = 0, load.elevation = 0 }\n"


def tables(fragment=""):
    return tomli.loads(over_starter(fragment))


def build(fragment="", engine=None, **options):
    return (engine or default_engine()).load_text(over_starter(fragment), **options)


def said(fragment="", engine=None, **options):
    try:
        return build(fragment, engine, **options).warnings
    except InputError as error:
        return error.diagnostics


def refusal(load, *arguments, **options):
    with pytest.raises(InputError) as caught:
        load(*arguments, **options)
    return caught.value.diagnostics


def brief(diagnostics):
    return [f"{d.code} {d.location} {d.field}" for d in diagnostics]
