"""A report as one file: the template, with its style, scripts and data inlined."""

import base64
import hashlib
import json
import zlib
from html import escape
from string import Template
from typing import Any

from attrs import evolve

from fluidgraph_core import RenderOptions
from fluidgraph_core.language import _, current_language
from fluidgraph_plugins.renderers.html import bundle
from fluidgraph_plugins.renderers.html.contents import Contents
from fluidgraph_plugins.renderers.html.views import View, title_of
from fluidgraph_plugins.renderers.html.wording import Wording
from fluidgraph_plugins.renderers.notebook import fragment


def page_of(result: Any, options: RenderOptions) -> str:
    contents = Contents(result, options)
    data, imports = _packed(contents.to_dict()), bundle.inline_import_map()
    first = contents.overview or contents.views[0]
    return Template(bundle.asset("page.html")).substitute(
        language=current_language().replace("_", "-"),
        title=escape(title_of(first)),
        style=bundle.style(),
        no_script=escape(_("The map and the rest of each table need JavaScript. Open this file in a web browser.")),
        plain="".join(_plain(view, options) for view in filter(None, [contents.overview, *contents.views])),
        imports=imports,
        # Only scripts that carry it may run. No text can hold the digest of the data that holds that text.
        nonce=hashlib.sha256(data.encode()).hexdigest()[:32],
        data=data,
    )


def _plain(view: View, options: RenderOptions) -> str:
    """What shows where no script runs, as in the preview of a mail."""
    wording = Wording.around(view.report, switchable=False)
    conclusion, assumptions = wording.restate(view.report.conclusion), [*map(wording.restate, view.report.assumptions)]
    report = evolve(view.report, display=wording, title=title_of(view), conclusion=conclusion, assumptions=assumptions)
    return fragment(report, options.top)


def _packed(data: dict[str, Any]) -> str:
    """Deflated and in base 64, the data is a fraction of the size, and no id in it can end its element."""
    text = json.dumps(data, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(zlib.compress(text.encode())).decode()
