"""What is wrong with a rule, and where."""

from bucketscope.engine.errors import InputError

_CONTEXT = 40


class RuleFault(Exception):
    """Raised by the stages that know an offset but not the text. Users see it as an `InputError`."""

    def __init__(self, message: str, position: int) -> None:
        super().__init__(message)
        self.position = position

    def in_rule(self, text: str) -> InputError:
        """A sentence that stands alone, then the rule with a caret under the place."""
        line = text.count("\n", 0, self.position) + 1
        column = self.position - text.rfind("\n", 0, self.position)
        place = f"line {line}, column {column}" if "\n" in text.rstrip() or line > 1 else f"column {column}"
        shown, offset = excerpt(text, self.position)
        return InputError(f"{self} At {place}:\n  {shown}\n  {' ' * offset}^", position=self.position)


def excerpt(text: str, position: int) -> tuple[str, int]:
    """The part of a rule around `position`, on one line, and where in it that position is."""
    start = max(0, min(position - _CONTEXT, len(text) - 2 * _CONTEXT))
    end = start + 2 * _CONTEXT
    before, after = "…" if start else "", "…" if end < len(text) else ""
    shown = "".join(character if character.isprintable() else " " for character in text[start:end])
    return before + shown + after, len(before) + position - start
