"""Tools count offsets in different units, and some have changed theirs between versions."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

# How much each character of a text counts for.
Unit = Callable[[str], list[int]]


class Marked(NamedTuple):
    start: int
    end: int
    quote: str | None = None  # The entity's text, if the file repeats it.

    def fits(self, text: str) -> bool:
        if not 0 <= self.start < self.end <= len(text):
            return False
        found = text[self.start : self.end].split()
        return bool(found) and (self.quote is None or found == self.quote.split())


def code_points(text: str) -> list[int]:
    return [1] * len(text)


def utf16(text: str) -> list[int]:
    return [1 + (character > "\uffff") for character in text]


def utf8(text: str) -> list[int]:
    return [len(character.encode(errors="surrogatepass")) for character in text]


def one_per_line_end(unit: Unit) -> Unit:
    def count(text: str) -> list[int]:
        widths = unit(text)
        for line_end in re.finditer("\r\n", text):
            widths[line_end.start() + 1] = 0
        return widths

    return count


JAVASCRIPT = (utf16, code_points, one_per_line_end(utf16), one_per_line_end(code_points))
PYTHON = (code_points, utf16, one_per_line_end(code_points), one_per_line_end(utf16))


def to_code_points(text: str, spans: Sequence[Marked], units: Sequence[Unit]) -> list[Marked]:
    """Read the offsets in the unit under which most spans have their quotes and are whole words.

    The first unit is the tool's own, and wins a tie.
    """
    if text.isascii() and "\r" not in text and all(span.fits(text) for span in spans):
        return list(spans)
    readings = (convert_offsets(text, spans, unit) for unit in units)
    return max(readings, key=lambda reading: sum(_fit(text, span) for span in reading))


def convert_offsets(text: str, spans: Sequence[Marked], unit: Unit) -> list[Marked]:
    edges = list(accumulate(unit(text), initial=0))

    def convert(offset: int) -> int:
        return bisect_right(edges, offset) - 1 if offset <= edges[-1] else len(edges)

    return [Marked(convert(start), convert(end), quote) for start, end, quote in spans]


def _fit(text: str, span: Marked) -> int:
    if not span.fits(text):
        return 0
    splits_word = any(i and text[i - 1 : i + 1].isalnum() and i < len(text) for i in span[:2])
    return 2 if span.quote is not None or not splits_word else 1
