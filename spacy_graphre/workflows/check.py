"""What to know about annotations before training on them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc

from ..formats.ledger import Ledger
from ..gold import Gold, read_gold
from ..triples import is_annotated
from .annotations import Annotations, read_annotations
from .reach import WANTED_SHARE, ReachSurvey, sentence_splitter, survey_reach
from .split import text_key

RARE = 10


class Finding(NamedTuple):
    kind: str
    message: str
    examples: Sequence[str] = ()


@dataclass
class Checkup:
    lang: str
    ledger: Ledger
    labels: Counter[str]
    signatures: Counter[tuple[str, str, str]]
    survey: ReachSurvey
    findings: list[Finding]


def check(
    data: Path | str,
    *,
    dev: Path | str | None = None,
    format_name: str | None = None,
    lang: str | None = None,
) -> Checkup:
    annotations = read_annotations(data, format_name=format_name, lang=lang, max_loss=1)
    nlp, docs, _ = annotations
    dev_docs = (
        read_annotations(dev, format_name=format_name, lang=nlp, max_loss=1).docs if dev else []
    )
    return examine(annotations, dev_docs, survey_reach(sentence_splitter(nlp), docs))


def examine(annotations: Annotations, dev: Sequence[Doc], survey: ReachSurvey) -> Checkup:
    nlp, docs, ledger = annotations
    annotated = [doc for doc in docs if is_annotated(doc)]
    golds = [read_gold(doc) for doc in annotated]
    triples = [triple for gold in golds for triple in gold.triples]
    labels = Counter(triple.label for triple in triples)
    signatures = Counter((t.head.label, t.label, t.tail.label) for t in triples)
    findings = [
        *_check_input(ledger, len(docs) - len(annotated)),
        *_check_labels(labels, golds),
        *_check_reach(survey),
        *_check_repeats(annotated, golds),
        *_check_dev(annotated, dev, labels),
        *_check_symmetry(labels, golds),
    ]
    if all(gold.triples for gold in golds) and not ledger.n_unrelated:
        message = (
            "Every text has a triple, so the model will expect one in every text. Add texts that "
            "hold entities but no relation."
        )
        findings.append(Finding("no negatives", message))
    return Checkup(nlp.lang or "", ledger, labels, signatures, survey, findings)


def _check_input(ledger: Ledger, n_unannotated: int) -> Iterator[Finding]:
    if ledger.lost:
        yield Finding("lost", f"{len(ledger.lost)} relations cannot be used.", ledger.lost)
    if ledger.misaligned:
        message = (
            f"{len(ledger.misaligned)} entities start or end inside a token. They train on the "
            "enclosing tokens, and no prediction can match them exactly."
        )
        yield Finding("misaligned", message, ledger.misaligned)
    if ledger.repeated:
        yield Finding("duplicates", f"{len(ledger.repeated)} relations repeat.", ledger.repeated)
    if n_unannotated:
        message = f"{n_unannotated} records have no `triples` key, and are left out of training."
        yield Finding("not annotated", message)


def _check_labels(labels: Counter[str], golds: list[Gold]) -> Iterator[Finding]:
    if rare := [f"{label}: {n}" for label, n in labels.most_common() if n < RARE]:
        message = f"{len(rare)} labels have under {RARE} triples. Label more, or merge them."
        yield Finding("rare labels", message, rare)
    for names in (labels, {entity.label for gold in golds for entity in gold.entities}):
        spellings = defaultdict(list)
        for name in sorted(names):
            spellings[re.sub(r"[\s_-]", "", name).lower()].append(name)
        if alike := [", ".join(same) for same in spellings.values() if len(same) > 1]:
            yield Finding(
                "spellings", "Some names differ only in case or spacing. Pick one.", alike
            )


def _check_reach(survey: ReachSurvey) -> Iterator[Finding]:
    if (ceiling := survey.ceilings[survey.reach]) < WANTED_SHARE:
        message = (
            f"{1 - ceiling:.1%} of triples lie beyond a window of {survey.reach} sentence(s), so "
            f"recall cannot pass {ceiling:.1%}. Link the nearest mentions where you can."
        )
        yield Finding("reach", message)


def _check_repeats(docs: list[Doc], golds: list[Gold]) -> Iterator[Finding]:
    versions = defaultdict(list)
    conflicts = []
    for doc, gold in zip(docs, golds, strict=True):
        text = doc.text
        facts = {
            (text[slice(*t.head[:2])], t.label, text[slice(*t.tail[:2])]) for t in gold.triples
        }
        versions[text_key(doc)].append((_quote(text), frozenset(facts)))
        related = {frozenset((triple.head, triple.tail)) for triple in gold.triples}
        if any(frozenset(pair) in related for pair in gold.unrelated):
            conflicts.append(f"a pair is both related and unrelated in {_quote(text)}")
    repeated = [copies for copies in versions.values() if len(copies) > 1]
    if repeated:
        message = f"{len(repeated)} texts occur more than once."
        yield Finding("duplicates", message, [copies[0][0] for copies in repeated])
    conflicts += [
        f"copies of {copies[0][0]} have different triples"
        for copies in repeated
        if len({facts for _, facts in copies}) > 1
    ]
    if conflicts:
        yield Finding(
            "conflicts", f"{len(conflicts)} annotations disagree. Settle them.", conflicts
        )


def _check_dev(docs: list[Doc], dev: Sequence[Doc], labels: Counter[str]) -> Iterator[Finding]:
    known = set(map(text_key, docs))
    if shared := [_quote(doc.text) for doc in dev if text_key(doc) in known]:
        message = f"{len(shared)} dev texts are in the training data too, which inflates scores."
        yield Finding("shared text", message, shared)
    if unseen := {t.label for doc in dev for t in read_gold(doc).triples}.difference(labels):
        yield Finding("dev labels", "Some dev labels are not in the training data.", sorted(unseen))


def _check_symmetry(labels: Counter[str], golds: list[Gold]) -> Iterator[Finding]:
    mirrored: Counter[str] = Counter()
    in_text_order: Counter[str] = Counter()
    for gold in golds:
        facts = {triple[:3] for triple in gold.triples}
        for head, label, tail in facts:
            mirrored[label] += head != tail and (tail, label, head) in facts
            in_text_order[label] += head < tail and head.label == tail.label
    if likely := [
        label
        for label, n in labels.items()
        if mirrored[label] >= max(n / 2, 4) or in_text_order[label] >= max(0.98 * n, 3 * RARE)
    ]:
        message = (
            "Some labels run both ways, or always in text order between like entities. If their "
            "direction means nothing, train with --symmetric LABEL."
        )
        yield Finding("symmetric", message, likely)


def _quote(text: str) -> str:
    return repr(text if len(text) <= 60 else text[:60] + "…")
