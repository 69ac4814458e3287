"""Lines of a set width, in colour if the terminal takes it."""

from attrs import frozen

from fluidgraph_plugins.reporting.terminal import printable, width, wrap

_ANSI = {"title": "1", "faint": "2", "bad": "31", "good": "32", "warning": "33"}


@frozen
class Pen:
    width: int = 80
    color: bool = False

    def styled(self, text: str, style: str | None) -> str:
        return f"\x1b[{_ANSI[style]}m{text}\x1b[0m" if self.color and style and text else text

    def paragraph(self, text: str, style: str | None = None, lead: str = "") -> list[str]:
        """Wrap text, which may be a user's, so that it hangs from `lead`."""
        lines = wrap(printable(text), self.width - width(lead))
        return [(" " * width(lead) if n else lead) + self.styled(line, style) for n, line in enumerate(lines)]
