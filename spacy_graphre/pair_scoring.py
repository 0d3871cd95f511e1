"""The official metrics of corpora that label one pair per sentence."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from spacy.scorer import PRFScore
from spacy.training import Example

from .gold import read_example_gold
from .triples import read_triples


class Answer(NamedTuple):
    label: str
    reverse: bool = False


# The right answer and the guess for one pair. None is "no relation".
Judgement = tuple[Answer | None, Answer | None]


def semeval_scores(judgements: Iterable[Judgement]) -> dict[str, float]:
    """Macro-average over the key's labels. The wrong direction is a miss and a false hit."""
    in_key = [s for s in _count(judgements).values() if s.tp + s.fn] or [PRFScore()]
    return {measure: fmean(score.to_dict()[measure] for score in in_key) for measure in "prf"}


def tacred_scores(judgements: Iterable[Judgement]) -> dict[str, float]:
    """Micro-average from subject to object only: the reverse direction is never asked about."""
    forward = ((truth, None if guess and guess.reverse else guess) for truth, guess in judgements)
    return sum(_count(forward).values(), PRFScore()).to_dict()


def score_labelled_pairs(examples: Sequence[Example]) -> dict[str, Any] | None:
    """Return None unless this is such a corpus."""
    judgements: list[Judgement] = []
    for example in examples:
        gold = read_example_gold(example)
        if not gold.incomplete or len(gold.labelled_pairs) + len(gold.unaligned) > 1:
            return None
        if gold.unaligned:
            judgements.append((Answer(gold.unaligned[0][1]), None))
        for head, tail in gold.labelled_pairs:
            guesses = [
                (t.score, Answer(t.label, reverse=t.head[:2] != head[:2]))
                for t in read_triples(example.predicted)
                if {t.head[:2], t.tail[:2]} == {head[:2], tail[:2]}
            ]
            truth = Answer(gold.triples[0].label) if gold.triples else None
            judgements.append((truth, max(guesses)[1] if guesses else None))
    return {"semeval_macro": semeval_scores(judgements), "tacred_micro": tacred_scores(judgements)}


def _count(judgements: Iterable[Judgement]) -> dict[str, PRFScore]:
    scores: dict[str, PRFScore] = defaultdict(PRFScore)
    for truth, guess in judgements:
        if truth and truth == guess:
            scores[truth.label].tp += 1
            continue
        if truth:
            scores[truth.label].fn += 1
        if guess:
            scores[guess.label].fp += 1
    return scores
