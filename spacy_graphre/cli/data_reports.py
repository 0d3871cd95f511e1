"""Reports on annotations, as plain text."""

from collections import defaultdict
from collections.abc import Iterator

from ..formats.ledger import Ledger
from ..workflows.check import Checkup
from .tables import format_table

_SHOWN = 5


def format_ledger(ledger: Ledger) -> str:
    return (
        f"{ledger.n_records} records with {ledger.n_entities} entities and {ledger.n_relations} "
        f"relations: {ledger.n_triples} triples, {ledger.n_unrelated} pairs marked unrelated, "
        f"{len(ledger.repeated)} repeats, {len(ledger.lost)} lost."
    )


def format_problems(ledger: Ledger) -> Iterator[str]:
    yield from (f"Note: {line}" for line in [*ledger.notes, *ledger.repeated])
    yield from (f"Misaligned: {line}" for line in ledger.misaligned)
    yield from (f"Lost: {line}" for line in ledger.lost)


def format_checkup(checkup: Checkup, *, verbose: bool = False) -> Iterator[str]:
    yield f"Language {checkup.lang}. {format_ledger(checkup.ledger)}"
    types = defaultdict(list)
    for (head, label, tail), n in checkup.signatures.most_common():
        types[label].append(f"{head} → {tail} ({n})")
    shown = None if verbose else 3
    rows = [
        (label, n, ", ".join(types[label][:shown]) + ", …" * (types[label] != types[label][:shown]))
        for label, n in checkup.labels.most_common()
    ]
    yield format_table(("Label", "Triples", "Head → tail"), rows, "lrl")
    ceilings = ", ".join(
        f"{reach}: {share:.1%}" for reach, share in checkup.survey.ceilings.items()
    )
    yield f"\nRecall ceiling by sentences in a window: {ceilings}."
    findings = [
        (f"{f.kind.capitalize()}: {f.message}", f.examples, f.kind) for f in checkup.findings
    ]
    if notes := checkup.ledger.notes:
        findings.append((f"{len(notes)} notes on the input.", notes, "notes"))
    for title, examples, kind in findings:
        listed = examples if verbose or kind == "lost" else examples[:_SHOWN]
        yield f"\n{title}"
        yield from (f"  {example}" for example in listed)
        if len(listed) < len(examples):
            yield f"  … and {len(examples) - len(listed)} more, which `check --verbose` lists."
    if not checkup.findings:
        yield "\nNo problems found."
