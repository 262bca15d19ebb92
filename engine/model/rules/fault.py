"""What is wrong with a rule, and where."""

from bucketscope.engine.errors import InputError

_CONTEXT = 40


class RuleFault(Exception):
    """Raised by the stages that know an offset but not the text. Users see it as an `InputError`."""

    def __init__(self, message: str, position: int) -> None:
        super().__init__(message)
        self.position = position

    def in_rule(self, text: str) -> InputError:
        line = text.count("\n", 0, self.position) + 1
        column = self.position - text.rfind("\n", 0, self.position)
        place = f"line {line}, column {column}" if "\n" in text.rstrip() or line > 1 else f"column {column}"
        return InputError(f"In {excerpt(text, self.position)}, {place}: {self}", position=self.position)


def excerpt(text: str, position: int = 0) -> str:
    """The rule in quotes; of a long rule, only the part around `position`."""
    start = max(0, min(position - _CONTEXT, len(text) - 2 * _CONTEXT))
    end = start + 2 * _CONTEXT
    shown = " ".join(text[start:end].split())
    return f'"{"…" if start else ""}{shown}{"…" if end < len(text) else ""}"'
