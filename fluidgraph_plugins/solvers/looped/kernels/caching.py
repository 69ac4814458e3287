"""Compiled kernels on disk. Whatever is wrong with a file or the folder, the worst outcome is to compile again."""

import os
import platform
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from uuid import uuid4

from llvmlite.binding import get_host_cpu_features
from numba import config
from platformdirs import user_cache_path

PREBUILT = Path(__file__).with_name("prebuilt")
"""Only a platform wheel has it."""
MAX_FILES, MAX_DAYS = 300, 90
_LONGEST_WAIT = 180
"""Seconds to wait for another process that is compiling the same kernel."""
_CHECKSUM = sha256().digest_size


def path_for(name: str) -> Path:
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    return (Path(chosen, "fluidgraph") if chosen else user_cache_path("fluidgraph", appauthor=False)) / "kernels" / name


def read_prebuilt(name: str) -> bytes | None:
    """What a platform wheel has brought, if this processor can run it and the user has not named another."""
    if config.CPU_NAME is not None or config.CPU_FEATURES is not None:
        return None
    with suppress(RuntimeError):  # where the processor does not tell
        if all(get_host_cpu_features().get(feature) for feature in baseline()[1]):
            return read(PREBUILT / name, note_use=False)
    return None


def baseline() -> tuple[str, list[str]]:
    """The processor for which wheels are built, and what it has beyond the oldest of its kind."""
    if platform.machine().lower() in ("x86_64", "amd64"):
        return "x86-64-v3", ["avx", "avx2", "bmi", "bmi2", "cx16", "f16c", "fma", "lzcnt", "movbe", "popcnt", "xsave"]
    return "generic", []


def read(path: Path, note_use: bool = True) -> bytes | None:
    """What `write` put there, or None. Damaged machine code would crash the process, hence the checksum."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    if note_use:
        with suppress(OSError):
            os.utime(path)  # pruning goes by last use
    return stored[_CHECKSUM:] if sha256(stored[_CHECKSUM:]).digest() == stored[:_CHECKSUM] else None


def write(path: Path, content: bytes) -> None:
    with suppress(OSError):
        draft = path.with_suffix(f".{uuid4().hex}")
        draft.write_bytes(sha256(content).digest() + content)
        draft.replace(path)
    with suppress(OSError):
        _prune(path.parent)


@contextmanager
def turn_to_write(path: Path) -> Iterator[None]:
    """Make the folder, and wait while another process compiles this kernel, so that only one does the work."""
    from filelock import FileLock

    with ExitStack() as held:
        with suppress(OSError):  # a timeout is one too
            path.parent.mkdir(parents=True, exist_ok=True)
            held.enter_context(FileLock(path.with_suffix(".lock"), timeout=_LONGEST_WAIT))
        yield


def _prune(folder: Path) -> None:
    newest_first = sorted(((file.stat().st_mtime, file) for file in folder.iterdir()), reverse=True)
    for rank, (used, file) in enumerate(newest_first):
        if rank >= MAX_FILES or used < time.time() - MAX_DAYS * 86400:
            file.unlink()
