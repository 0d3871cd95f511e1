"""Scores of a trained pipeline on annotated data."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import GraphreError
from ..examples import make_examples
from ..formats import read_docs
from ..gold import DOC_ENTS, read_gold
from ..pair_scoring import score_labelled_pairs
from ..pipeline import entity_makers, given_entity_sources, relex_names
from ..scoring import MATCHES, score_entities, score_triples


def evaluate(nlp: Language, data: Path | str, *, format_name: str | None = None) -> dict[str, Any]:
    """Return scores under "end_to_end", "gold_entities" or both.

    A pipeline is scored end to end if it makes its own entities, and on gold entities if
    `graph_relex` reads given ones.
    """
    if not relex_names(nlp):
        raise GraphreError(
            f"The pipeline has no graph_relex component, only {nlp.pipe_names}. Give a pipeline "
            "that was trained with one."
        )
    references = read_docs(nlp, Path(data), format_name)
    golds = [read_gold(reference) for reference in references]
    if not any(gold.triples or gold.unaligned or gold.unrelated for gold in golds):
        raise GraphreError(
            f"{data} has no triples to score against. Records list them under `triples`; a .spacy "
            "file keeps them only if it was saved with DocBin(store_user_data=True)."
        )
    scores: dict[str, Any] = {
        "n_docs": len(references),
        "n_unaligned_triples": sum(len(gold.unaligned) for gold in golds),
    }
    makers = [entity_makers(nlp, source) for source in given_entity_sources(nlp)]
    if all(makers):
        scores["end_to_end"] = _score(nlp, references, gold_entities=False, disable=[])
    if makers:
        disable = [name for names in makers for name in names]
        scores["gold_entities"] = _score(nlp, references, gold_entities=True, disable=disable)
    return scores


def _score(
    nlp: Language, references: list[Doc], *, gold_entities: bool, disable: Sequence[str]
) -> dict[str, Any]:
    examples = make_examples(nlp, references, annotators=[], gold_entities=gold_entities)
    docs = nlp.pipe((example.predicted for example in examples), disable=disable)
    for example, doc in zip(examples, docs, strict=True):
        example.predicted = doc
    pipes: list[Any] = [nlp.get_pipe(name) for name in relex_names(nlp)]
    symmetric = {label for pipe in pipes for label in pipe.symmetric}
    scores: dict[str, Any] = {
        "triples": {match: score_triples(examples, match, symmetric=symmetric) for match in MATCHES}
    }
    if not gold_entities:
        key = pipes[0].entity_source or pipes[0].spans_key
        scores["entities"] = score_entities(examples, None if key == DOC_ENTS else key)
    if official := score_labelled_pairs(examples):
        scores["official"] = official
    return scores
