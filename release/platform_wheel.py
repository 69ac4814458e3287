"""`python -m release.platform_wheel`: a wheel that carries the looped solver's compiled kernels."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from importlib.metadata import distribution, version
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from fluidgraph_plugins.solvers.looped.kernels import caching

_PREBUILT = Path(*caching.__name__.split(".")).with_name(caching.PREBUILT.name)
_COMPILE = "from fluidgraph_plugins.solvers.looped.rehearsal import provide_kernels; provide_kernels()"


@click.command()
@click.argument("pure_wheel", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(pure_wheel: Path) -> None:
    """Make a wheel for this platform and this version of Python, beside the one that holds only Python."""
    with TemporaryDirectory() as scratch:
        tree = unpacked(pure_wheel, Path(scratch, "wheel"))
        click.echo(packed(tree, _compiled(tree, Path(scratch, "cache")), pure_wheel.parent))


def unpacked(wheel: Path, folder: Path) -> Path:
    _python("-m", "wheel", "unpack", wheel, "--dest", folder)
    (tree,) = folder.iterdir()
    if (tree / _PREBUILT).exists():
        raise click.UsageError(f"{wheel} carries kernels already. Give the wheel whose name ends in none-any.whl.")
    return tree


def _compiled(tree: Path, cache: Path) -> list[Path]:
    """The wheel's own source is compiled, which need not be that of the checkout."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    settings = {"NUMBA_CPU_NAME": caching.baseline()[0], "NUMBA_CPU_FEATURES": "", "NUMBA_CACHE_DIR": str(cache)}
    _python("-B", "-P", "-c", _COMPILE, environment=inherited | settings | {"PYTHONPATH": str(tree)})
    return [file for file in cache.rglob("*") if file.is_file() and file.suffix != ".lock"]


def packed(tree: Path, kernels: Iterable[Path], destination: Path) -> Path:
    """Add files of the kernel cache to an unpacked wheel, and tie it to the numba that compiled them."""
    (tree / _PREBUILT).mkdir()
    for file in kernels:
        shutil.copy(file, tree / _PREBUILT / file.name.rpartition("-")[0])  # less the digest of the processor
    (info,) = tree.glob("*.dist-info")
    tags = re.findall(r"(?m)^Tag: .*", distribution("numba").read_text("WHEEL") or "")
    pins = [f"Requires-Dist: {name}=={version(name)}" for name in ("numba", "llvmlite")]
    _replace_line(info / "WHEEL", "Tag:", tags)
    _replace_line(info / "WHEEL", "Root-Is-Purelib:", ["Root-Is-Purelib: false"])
    _replace_line(info / "METADATA", "Requires-Dist: numba", pins)
    with TemporaryDirectory() as scratch:
        _python("-m", "wheel", "pack", tree, "--dest-dir", scratch)
        (wheel,) = Path(scratch).iterdir()
        return Path(shutil.copy(wheel, destination))


def _replace_line(file: Path, start: str, lines: list[str]) -> None:
    text = re.sub(rf"(?m)^{start}.*", "\n".join(lines), file.read_text(encoding="utf-8"), count=1)
    file.write_text(text, encoding="utf-8")


def _python(*words: str | Path, environment: dict[str, str] | None = None) -> None:
    subprocess.run([sys.executable, *map(str, words)], env=environment, stdout=subprocess.DEVNULL, check=True)


if __name__ == "__main__":
    main()
