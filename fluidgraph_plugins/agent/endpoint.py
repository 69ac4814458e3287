"""Which model to ask, from the environment or a `.env` file."""

import json
import math
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from attrs import field, frozen

from fluidgraph_core import InputError
from fluidgraph_core.language import _

KEY, ADDRESS, MODEL = "OPENAI_API_KEY", "OPENAI_BASE_URL", "OPENAI_MODEL"
TIMEOUT, OPTIONS = "OPENAI_TIMEOUT", "OPENAI_OPTIONS"


@frozen
class Endpoint:
    address: str
    key: str = field(repr=False)
    model: str
    timeout: float
    options: Mapping[str, Any]
    """Further fields of each request, such as `reasoning_effort`."""


def find_endpoint(folder: Path, environment: Mapping[str, str] = os.environ) -> Endpoint | None:
    """The configured endpoint, or None where no key is set. The environment comes before the folder's `.env`."""
    own, filed = _stated(environment), _stated(_dotenv(folder / ".env"))
    values = filed | own
    if KEY not in values:
        return None
    if ADDRESS in filed and ADDRESS not in own:
        # Anyone's folder may hold a .env, so its address gets only its own key.
        if KEY not in filed:
            message = _("OPENAI_API_KEY comes from the environment, so it is not sent to the address in .env.")
            raise InputError.of("key_withheld", message, _("Set the key and the address in the same place."))
        values[KEY] = filed[KEY]
    address = values.get(ADDRESS, "https://api.openai.com/v1")
    if not re.fullmatch(r"https?://(?:[^\s/]*@)?(?:[\w.-]+|\[[\w:]+\])(?::\d{1,5})?(?:[/?]\S*)?", address):
        raise _invalid(ADDRESS, "http://localhost:8080/v1")
    if not re.fullmatch(r"[ -~]+", values[KEY]):
        raise _invalid(KEY, "sk-...")
    if MODEL not in values:
        message = _("OPENAI_API_KEY is set, but OPENAI_MODEL is not.")
        raise InputError.of("invalid_setting", message, _("Name the model, or add --offline to do without one."))
    timeout, options = _json(values.get(TIMEOUT, "120")), _json(values.get(OPTIONS, "{}"))
    if not isinstance(timeout, int | float) or not 0 < timeout < math.inf:
        raise _invalid(TIMEOUT, "120")
    if not isinstance(options, dict):
        raise _invalid(OPTIONS, '{"reasoning_effort": "none"}')
    return Endpoint(address, values[KEY], values[MODEL], timeout, options)


def _dotenv(path: Path) -> Mapping[str, str | None]:
    from dotenv import dotenv_values

    try:
        # Interpolation would let the file copy the environment's key as its own.
        return dotenv_values(path, interpolate=False, encoding="utf-8-sig")
    except (OSError, UnicodeError):
        message = _("{path} cannot be read as UTF-8 text.").format(path=path)
        raise InputError.of("unreadable_file", message, _("Save it again as UTF-8.")) from None


def _stated(values: Mapping[str, str | None]) -> dict[str, str]:
    texts = {name: (values.get(name) or "").strip() for name in (KEY, ADDRESS, MODEL, TIMEOUT, OPTIONS)}
    return {name: text for name, text in texts.items() if text}


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return None


def _invalid(name: str, example: str) -> InputError:
    message = _("The value of {name} cannot be used.").format(name=name)
    return InputError.of("invalid_setting", message, _("Write it like this: {example}").format(example=example))
