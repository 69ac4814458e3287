"""The pages of the manual, as a Markdown parser sees them."""

import re
from functools import cache

from markdown_it import MarkdownIt

from tests.support import ROOT

PAGES = sorted(path.relative_to(ROOT).as_posix() for path in [*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md")])


@cache
def tokens(page):
    return MarkdownIt("js-default").parse((ROOT / page).read_text("utf-8"))


def spans(page):
    return [span for token in tokens(page) for span in token.children or ()]


def anchors(page):
    """Those of its headings, as GitHub makes them."""
    titles = [tokens(page)[n + 1].content for n, token in enumerate(tokens(page)) if token.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}
