"""Several teachers' answers, as one verdict on each pair."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from spacy.language import Language

from ..errors import GraphreError
from . import make_teacher
from .questions import Asked
from .schema import Schema


class Answer(NamedTuple):
    score: float
    teacher: str


Answers = dict[int, Answer]  # By the question's place among those on its pair.


class Panel:
    """Asks the teachers in turn. A pair that one settles does not go to the next."""

    def __init__(self, schema: Schema, nlp: Language) -> None:
        self.schema = schema
        self.teachers = [(choice, make_teacher(choice, schema, nlp)) for choice in schema.teachers]

    def ask(self, pairs: Sequence[list[Asked]]) -> list[Answers]:
        answers: list[Answers] = [{} for _ in pairs]
        for choice, teacher in self.teachers:
            still_open = [
                (known, i, asked.question)
                for pair, known in zip(pairs, answers, strict=True)
                if not self._true(known)
                for i, asked in enumerate(pair)
                if i not in known or known[i].score >= self.schema.false_below
            ]
            scores = teacher([question for *_, question in still_open]) if still_open else []
            if len(scores) != len(still_open) or not all(0 <= (s or 0) <= 1 for s in scores):
                raise GraphreError(
                    f"The teacher {choice.use} must give a probability, or None, for each question."
                )
            for (known, i, _), score in zip(still_open, scores, strict=True):
                if score is not None or choice.complete:
                    known[i] = Answer(float(score or 0), choice.use)
        return answers

    def fields(self, pairs: Sequence[list[Asked]], answers: Sequence[Answers]) -> dict[str, Any]:
        """The keys of a record for one text's pairs. A pair in doubt is in neither list."""
        fields: dict[str, Any] = {"triples": [], "unrelated": [], "unsure": []}
        complete = True
        for pair, known in zip(pairs, answers, strict=True):
            doubts = [i for i in known if known[i].score >= self.schema.false_below]
            if true := self._true(known):
                fields["triples"] += self._links(pair, known, true)
            elif doubts:
                fields["unsure"] += self._links(pair, known, doubts)
                complete = False
            elif len(known) == len(pair):
                fields["unrelated"].append({"head": pair[0].head, "tail": pair[0].tail})
            else:
                complete = False
        teachers = [choice.use for choice, _ in self.teachers]
        return fields | {"teachers": teachers, "complete": complete}

    def _true(self, known: Answers) -> list[int]:
        return [i for i in known if known[i].score >= self.schema.true_from]

    def _links(self, pair: list[Asked], known: Answers, chosen: list[int]) -> list[dict[str, Any]]:
        links: dict[tuple[str, int | None], dict[str, Any]] = {}
        for i in sorted(chosen, key=lambda i: -known[i].score):
            (head, tail, question), (score, teacher) = pair[i], known[i]
            way = None if self.schema.relations[question.label].symmetric else head
            link = {"head": head, "label": question.label, "tail": tail}
            links.setdefault(
                (question.label, way), link | {"score": round(score, 4), "teacher": teacher}
            )
        return list(links.values())
