"""Which files a tool may open: network and result files inside the allowed folders, and by default none."""

import ntpath
import os
import stat
from collections.abc import Collection, Iterable
from pathlib import Path

from attrs import evolve, field, frozen

from fluidgraph_core import InputError
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.tools.runtime.signatures import may_be_network

MOST_MEGABYTES = 100


def _real(path: Path) -> Path | None:
    try:
        real = os.path.realpath(path)
        # At a loop of links, realpath gives up and leaves the links after it unresolved.
        return Path(real) if os.path.realpath(real) == real else None
    except (OSError, ValueError):
        return None


def _all_real(paths: Iterable[Path]) -> tuple[Path, ...]:
    return tuple(dict.fromkeys(filter(None, map(_real, paths))))


@frozen
class Sandbox:
    folders: tuple[Path, ...] = field(converter=_all_real)
    typed: tuple[Path, ...] = field(converter=_all_real)
    """Files that a person named, which allows them."""
    suffixes: Collection[str]

    def locate(self, name: str | Path, first: Path = Path()) -> Path:
        """A relative path starts at the working folder or else at an allowed one, since clients start us anywhere."""
        candidates = (start / name for start in (first, Path(), *self.folders))
        return next(filter(self._admitted, candidates), Path(name))

    def admit(self, path: Path) -> Path:
        """The real path to open. Every refusal is the same, so that it tells nothing of the file."""
        if real := self._admitted(path):
            return real
        raise self.refusal()

    def find(self, name: str, suffixes: Collection[str]) -> Path:
        """The real path of a file of another kind than a network, which a tool's argument names."""
        sandbox = evolve(self, suffixes=suffixes)
        return sandbox.admit(sandbox.locate(name))

    def holds(self, path: Path) -> bool:
        """Whether a file that FluidGraph itself looks for, and no argument names, lies inside an allowed folder."""
        if is_foreign_share(str(path), map(str, self.folders)) or (real := _real(path)) is None:
            return False
        return any(_is_plainly_inside(real, folder) for folder in self.folders)

    def for_imports_of(self, path: Path) -> "Sandbox":
        """A network that a person named may import from its own folder."""
        real = self._admitted(path)
        return evolve(self, folders=(*self.folders, real.parent)) if real and real in self.typed else self

    def refusal(self) -> InputError:
        folders = [str(folder) for folder in self.folders]
        if folders:
            suggestion = _(
                "Name an existing network or result file ({suffixes}) of at most {size} MB inside: {folders}."
            ).format(suffixes=" / ".join(sorted(self.suffixes)), size=MOST_MEGABYTES, folders=listing(folders))
        else:
            suggestion = _("No folder is allowed. Start FluidGraph with --allow DIR, or pass the network as toml text.")
        return InputError.of("path_not_allowed", _("This path may not be read."), suggestion, allowed_folders=folders)

    def _admitted(self, path: Path) -> Path | None:
        if is_foreign_share(str(path), map(str, (*self.folders, *self.typed))):
            return None
        real = _real(path)
        if real is None or real in self.typed:
            return real
        is_inside = any(_is_plainly_inside(real, folder) for folder in self.folders)
        return real if is_inside and real.suffix.lower() in self.suffixes and _is_fit_to_read(real) else None


def is_foreign_share(name: str, allowed: Iterable[str]) -> bool:
    """Whether a Windows path names a share or device that holds nothing allowed, judged by its text alone.

    Merely resolving one contacts its host, and hands over the user's credentials.
    """

    def drive(path: str) -> str:
        return ntpath.splitdrive(ntpath.normcase(path))[0]

    return ntpath.normcase(name).startswith(("\\\\", "\\??\\")) and drive(name) not in set(map(drive, allowed)) - {""}


def _is_plainly_inside(real: Path, folder: Path) -> bool:
    """Hidden files and folders, such as `.env` and `.git`, are no part of an allowed folder."""
    return real.is_relative_to(folder) and not any(part.startswith(".") for part in real.relative_to(folder).parts)


def _is_fit_to_read(real: Path) -> bool:
    try:
        status = real.lstat()
        return stat.S_ISREG(status.st_mode) and status.st_size <= MOST_MEGABYTES * 10**6 and may_be_network(real)
    except OSError:
        return False
