"""Windows shells leave `~` and wildcards to the program."""

import ntpath
import re
from collections.abc import Iterable, Iterator
from glob import glob


def expanded(words: Iterable[str]) -> Iterator[str]:
    """Expand them in file names alone. Click would do so in every word, ids such as `~@Pump-11` among them."""
    for word in words:
        path = ntpath.expanduser(word) if word.startswith(("~/", "~\\")) else word
        is_pattern = re.search(r"(?i)[*?].*\.(?:toml|inp|json)$", path)
        yield from (is_pattern and sorted(glob(path, recursive=True))) or [path]  # noqa: PTH207
