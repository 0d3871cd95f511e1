"""For formats that give a list of tokens rather than a text."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from ..errors import GraphreError
from .offsets import Marked


class TokenizedText:
    def __init__(self, tokens: Sequence[str], where: str) -> None:
        starts = accumulate((len(token) + 1 for token in tokens), initial=0)
        self.text = " ".join(tokens)
        self._offsets = [(s, s + len(token)) for s, token in zip(starts, tokens, strict=False)]
        self._where = where

    def fields(self) -> dict[str, Any]:
        return {"text": self.text, "tokens": [(s, e) for s, e in self._offsets if e > s]}

    def entity(self, first: int, last: int, label: str) -> dict[str, Any]:
        start, end, _ = self.span(first, last)
        return {"start": start, "end": end, "label": label}

    def span(self, first: int, last: int) -> Marked:
        if not 0 <= first <= last < len(self._offsets):
            raise GraphreError(
                f"{self._where}: an entity covers tokens {first} to {last}, but there are "
                f"{len(self._offsets)}, counted from 0. Correct its start and end."
            )
        return Marked(self._offsets[first][0], self._offsets[last][1])
