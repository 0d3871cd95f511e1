"""Why a triple is, or is not, there."""

from typing import NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..component import GraphRelex
from ..errors import GraphreError
from ..gold import DOC_ENTS, to_mentions
from ..pipeline import FACTORY, relex_names
from ..triples import Mention


class LabelScore(NamedTuple):
    label: str
    score: float
    threshold: float
    allowed: bool  # Whether the signatures allow the label between these entity types.


def score_pair(nlp: Language, head: Span, tail: Span, *, name: str = FACTORY) -> list[LabelScore]:
    """Return every label's score from `head` to `tail`, best first.

    The spans must be of a Doc that the pipeline has processed. They need not be entities.
    """
    if name not in relex_names(nlp):
        raise GraphreError(f"No graph_relex is named {name!r}. Choose from {relex_names(nlp)}.")
    if head.doc is not tail.doc or not head.text.strip() or not tail.text.strip():
        raise GraphreError("The head and the tail must be non-empty spans of the same Doc.")
    relex = nlp.get_pipe(name)
    assert isinstance(relex, GraphRelex)
    doc = head.doc.copy()
    # Shipped pipelines drop the encoder's output from the Doc once they are done with it.
    for _, pipe in nlp.pipeline:
        if name in getattr(pipe, "listening_components", ()):
            doc = pipe(doc)
    arguments = [_typed(span, doc, relex) for span in (head, tail)]
    table, prediction = relex.score_mentions(doc, arguments)
    indices = [table.index(0, mention) for mention in arguments]
    rows = np.flatnonzero((np.sort(prediction.pairs) == sorted(indices)).all(axis=1))
    if not len(rows):
        raise GraphreError(
            f"{head.text!r} and {tail.text!r} are never paired: they are the same words, or no "
            f"window of {relex.reach} sentence(s) and {relex.max_words} words holds both. Check "
            "doc.sents, or train with a larger `reach`."
        )
    rules = relex.rules(table.types)
    way = int(prediction.pairs[rows[0], 0] != indices[0])
    scores = rules.final_scores(prediction.scores[rows])[0, way]
    allowed = rules.allowed[tuple(table.rows[indices, 2])]
    columns = (relex.labels, scores.tolist(), rules.thresholds.tolist(), allowed.tolist())
    return sorted(map(LabelScore, *columns, strict=True), key=lambda entry: -entry.score)


def _typed(span: Span, doc: Doc, relex: GraphRelex) -> Mention:
    """A plain slice such as doc[0:2] takes the type of the entity that it coincides with."""
    mention = to_mentions([span])[0]
    key = relex.entity_source or relex.spans_key
    entities = to_mentions(doc.ents if key == DOC_ENTS else doc.spans.get(key, []))
    same = (e for e in entities if e[:2] == mention[:2] and span.label_ in ("", e.label))
    return next(same, mention)
