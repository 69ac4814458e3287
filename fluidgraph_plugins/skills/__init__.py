"""The skills that ship in the package, one folder each in the Agent Skills format."""

from pathlib import Path


def shipped_skills() -> list[Path]:
    return sorted(page.parent for page in Path(__file__).parent.glob("*/SKILL.md"))


def files_of(skill: Path) -> dict[Path, bytes]:
    """Each file's content by its path within the skill."""
    files = (
        path
        for path in sorted(skill.rglob("*"))
        if path.is_file() and "__pycache__" not in path.relative_to(skill).parts
    )
    return {path.relative_to(skill): path.read_bytes() for path in files}


def install(skill: Path, copy: Path, force: bool = False) -> list[Path]:
    """Copy a skill. Where that would replace other content, write nothing unless forced, and return those files."""
    files = {copy / name: content for name, content in files_of(skill).items()}
    differing = [path for path, content in files.items() if path.exists() and path.read_bytes() != content]
    if differing and not force:
        return differing
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return []
