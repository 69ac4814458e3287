"""Keeps the Chinese catalogue in step with the source: `python -m tests.reports.catalog`."""

from babel.messages import Catalog, mofile, pofile
from babel.messages.extract import extract_from_dir

from fluidgraph_plugins.languages import zh
from tests.support import ROOT

COMPILED = zh.catalog.path
EDITED = COMPILED.with_suffix(".po")
KEYWORDS = {"_": None, "N_": None, "ngettext": (1, 2)}


def extracted():
    """The messages of the source, each noting its file."""
    template = Catalog()
    for package in ("fluidgraph_core", "fluidgraph_plugins"):
        for file, _line, message, *_rest in extract_from_dir(ROOT / package, keywords=KEYWORDS):
            template.add(message, locations=[(f"{package}/{file}", None)])
    return template


def edited():
    with EDITED.open("rb") as file:
        return pofile.read_po(file)


def translation_of(message):
    """Chinese has one form for both numbers."""
    return message.string[0] if message.pluralizable else message.string


def update():
    catalog = edited()
    catalog.update(extracted(), no_fuzzy_matching=True, update_creation_date=False)
    with EDITED.open("wb") as file:
        pofile.write_po(file, catalog, width=0, ignore_obsolete=True, sort_by_file=True, include_lineno=False)
    with COMPILED.open("wb") as file:
        mofile.write_mo(file, catalog)
    for message in catalog:
        if not translation_of(message):
            print(f"untranslated: {message.id!r}")


if __name__ == "__main__":
    update()
