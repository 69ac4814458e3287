"""The tables that a user adds from disk. A question can name these, and no other file."""

import re
from collections import OrderedDict
from hashlib import sha256
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from threading import Lock

from fluidgraph_core import InputError
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.readers.data import TABLE_SUFFIXES

MOST_TABLES = 32


class AddedTables:
    """Each is known as `<digest>/<name>`, so an address that names one always means the same content."""

    def __init__(self) -> None:
        self._folder = TemporaryDirectory(prefix="fluidgraph-")
        self._paths: OrderedDict[str, Path] = OrderedDict()
        self._lock = Lock()

    def add(self, name: str, content: bytes) -> str:
        name = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", name)[-60:]
        if PurePosixPath(name).suffix.lower() not in TABLE_SUFFIXES:
            message = _("'{name}' is not a table.").format(name=name)
            advice = _("Choose a file that ends in {suffixes}.").format(suffixes=listing(TABLE_SUFFIXES))
            raise InputError.of("invalid_table", message, advice)
        reference = f"{sha256(content).hexdigest()[:12]}/{name}"
        with self._lock:
            if reference not in self._paths:
                (path := Path(self._folder.name, reference)).parent.mkdir(exist_ok=True)
                path.write_bytes(content)
                self._paths[reference] = path
            self._paths.move_to_end(reference)
            if len(self._paths) > MOST_TABLES:
                self._paths.popitem(last=False)[1].unlink()
        return reference

    def path_of(self, reference: str) -> Path:
        with self._lock:
            if reference not in self._paths:
                message = _("The table '{name}' is not at hand.").format(name=name_of(reference))
                raise InputError.of("unreadable_file", message, _("Add it again."))
            self._paths.move_to_end(reference)
            return self._paths[reference]

    def as_named(self, text: str) -> str:
        """A message with the user's own names for the tables, in place of the paths of their copies."""
        return re.sub(re.escape(self._folder.name) + r"[/\\][0-9a-f]{12}[/\\]", "", text)

    def close(self) -> None:
        self._folder.cleanup()


def name_of(reference: str) -> str:
    return re.sub(r"^[0-9a-f]{12}/", "", reference)
