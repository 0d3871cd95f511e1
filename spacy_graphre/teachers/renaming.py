"""A question's text with other names for its two entities."""

import random
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from spacy.tokens import Span

from .questions import Question


class Renamed(NamedTuple):
    text: str
    head: str
    tail: str


class Renamer:
    """Draws names of the same type from the other questions, the same ones in every run."""

    def __init__(self, questions: Sequence[Question]) -> None:
        self._draw = random.Random(0)
        names = defaultdict(set)
        for entity in (entity for q in questions for entity in (q.head, q.tail)):
            names[entity.label_].add(entity.text)
        self._names = {label: sorted(names[label]) for label in names}

    def __call__(self, question: Question) -> Renamed | None:
        """None if the entities overlap, or there is no other name for either."""
        head, _, tail, context = question
        first, second = sorted((head, tail), key=lambda entity: entity.start)
        if first.end > second.start:
            return None
        text, offset = context.text, context.start_char
        one = self._other_name(first, text)
        two = self._other_name(second, f"{text} {one}")
        if (one, two) == (first.text, second.text):
            return None
        before, after = text[: first.start_char - offset], text[second.end_char - offset :]
        between = text[first.end_char - offset : second.start_char - offset]
        names = (one, two) if first is head else (two, one)
        return Renamed(before + one + between + two + after, *names)

    def _other_name(self, entity: Span, taken: str) -> str:
        free = [name for name in self._names[entity.label_] if name not in taken]
        return self._draw.choice(free) if free else entity.text
