"""Numbers and lists as sentences show them."""

import math
from collections.abc import Sequence
from decimal import Decimal

_BYTE_UNITS = ("bytes", "kB", "MB", "GB", "TB", "PB")


def count(number: int, noun: str = "", plural: str = "") -> str:
    """
    >>> count(1, "cell"), count(36952, "cell"), count(2**100)
    ('1 cell', '36,952 cells', '1.3e+30')
    """
    digits = f"{number:,}" if number < 10**12 else f"{Decimal(number):.1e}"
    return f"{digits} {noun if number == 1 else plural or noun + 's'}" if noun else digits


def memory_size(size: float) -> str:
    """
    >>> memory_size(2e9), memory_size(640)
    ('2 GB', '640 bytes')
    """
    for power, unit in enumerate(_BYTE_UNITS):
        if size < 999.5 * 1000**power:
            return f"{size / 1000**power:.3g} {unit}"
    return f"{Decimal(size):.1e} bytes"


def power_of_ten(log10: float, digits: int = 3) -> str:
    """A number given by its logarithm, which may be far outside the range of floats.

    >>> power_of_ten(-0.029), power_of_ten(-660.3)
    ('0.935', '5.01e-661')
    """
    if log10 == -math.inf:
        return "0"
    return (
        f"{10**log10:.{digits}g}"
        if -4 <= log10 < digits
        else f"{Decimal(10) ** Decimal(log10):.{digits - 1}e}"
    )


def listing(names: Sequence[str], most: int = 4) -> str:
    """
    >>> listing("ABC"), listing("ABCDEF")
    ('A, B and C', 'A, B, C and 3 more')
    """
    shown = [*names] if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def shortened(text: str, most: int = 60) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def duration(seconds: float) -> str:
    """
    >>> duration(0.0123), duration(15.2), duration(400), duration(9000)
    ('12 ms', '15 s', '6.7 min', '2.5 h')
    """
    for unit, length, limit in (
        ("ms", 1e-3, 0.9995),
        ("s", 1, 99.5),
        ("min", 60, 5970),
        ("h", 3600, math.inf),
    ):
        if seconds < limit:
            amount = seconds / length
            return f"{amount:,.0f} {unit}" if 10 <= amount < 1e6 else f"{amount:.2g} {unit}"
    return "for ever"
