"""Which files a tool may open: network and result files inside the allowed folders, and by default none."""

import os
import stat
from collections.abc import Collection, Iterable
from pathlib import Path

from fluidgraph_core import InputError
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing

MOST_BYTES = 100 * 2**20


class Sandbox:
    def __init__(self, folders: Iterable[Path], files: Iterable[Path], suffixes: Collection[str]) -> None:
        """`files` are those that a person named, which allows them."""
        self.folders = [_real(folder) for folder in folders]
        self._files = {_real(file) for file in files}
        self._suffixes = suffixes

    def admit(self, path: Path) -> Path:
        """The real path to open, for a file that a person named or that lies in an allowed folder."""
        real = _real(path)
        return real if real in self._files else self.admit_from_folders(path)

    def admit_from_folders(self, path: Path) -> Path:
        real = _real(path)
        # One refusal for every cause, so that it tells nothing of the file.
        if not (any(map(real.is_relative_to, self.folders)) and self._is_readable_kind(real)):
            raise self._refusal()
        return real

    def _is_readable_kind(self, real: Path) -> bool:
        if real.suffix.lower() not in self._suffixes or real.name.startswith("."):
            return False
        try:
            status = real.stat()
        except OSError:
            return False
        return stat.S_ISREG(status.st_mode) and status.st_size <= MOST_BYTES

    def _refusal(self) -> InputError:
        folders = [str(folder) for folder in self.folders]
        if folders:
            suggestion = _("Name an existing {suffixes} file of at most {size} MB inside: {folders}.").format(
                suffixes=" / ".join(sorted(self._suffixes)), size=MOST_BYTES // 2**20, folders=listing(folders)
            )
        else:
            suggestion = _("No folder is allowed. Start FluidGraph with --allow DIR, or pass the network as toml text.")
        return InputError.of("path_not_allowed", _("This path may not be read."), suggestion, allowed_folders=folders)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
