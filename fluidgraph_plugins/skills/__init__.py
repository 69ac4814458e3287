"""The skills that ship in the package, one folder each in the Agent Skills format."""

from hashlib import sha256
from pathlib import Path

RECORD = ".installed"
"""In a copy: the digest and name of each file as it was installed, which tells an edit from an older version."""


def shipped_skills() -> list[Path]:
    return sorted(page.parent for page in Path(__file__).parent.glob("*/SKILL.md"))


def files_of(skill: Path) -> dict[Path, bytes]:
    """Each file's content by its path within the skill."""
    files = (
        path
        for path in sorted(skill.rglob("*"))
        if path.is_file() and path.name != RECORD and "__pycache__" not in path.relative_to(skill).parts
    )
    return {path.relative_to(skill): path.read_bytes() for path in files}


def install(skill: Path, copy: Path, force: bool = False) -> list[Path]:
    """Copy a skill. Where that would replace edited files, write nothing unless forced, and return those files."""
    shipped, record = files_of(skill), copy / RECORD
    lines = [_line(name, content) for name, content in shipped.items()]
    unedited = {*lines, *(record.read_bytes().splitlines() if record.exists() else ())}
    present = (name for name in shipped if (copy / name).exists())
    edited = [copy / name for name in present if _line(name, (copy / name).read_bytes()) not in unedited]
    if edited and not force:
        return edited
    for name, content in shipped.items():
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        (copy / name).write_bytes(content)
    record.write_bytes(b"\n".join([*lines, b""]))
    return []


def _line(name: Path, content: bytes) -> bytes:
    return f"{sha256(content).hexdigest()}  {name.as_posix()}".encode()
