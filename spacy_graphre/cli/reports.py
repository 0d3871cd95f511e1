"""Reports as plain text."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from wasabi import table

from ..workflows.convert import Conversion

_SETTINGS = {"end_to_end": "End to end", "gold_entities": "With gold entities"}
_OFFICIAL = {"semeval_macro": "SemEval, KBP37 (macro)", "tacred_micro": "TACRED (micro)"}


def format_conversion(report: Conversion, target: Path) -> Iterator[str]:
    yield (
        f"Wrote {report.n_records} records with {report.n_entities} entities and "
        f"{report.n_triples} triples to {target}."
    )
    if report.n_unaligned_triples:
        yield f"{report.n_unaligned_triples} more triples are not aligned and will count as missed."


def format_scores(scores: dict[str, Any], match: str) -> Iterator[str]:
    yield f"{scores['n_docs']} documents."
    if scores["n_unaligned_triples"]:
        yield f"{scores['n_unaligned_triples']} gold triples are not aligned and count as missed."
    for setting, title in _SETTINGS.items():
        if result := scores.get(setting):
            overall = {f"Triples, {name}": row for name, row in result["triples"].items()}
            overall |= {_OFFICIAL[name]: row for name, row in result.get("official", {}).items()}
            if "entities" in result:
                overall["Entities"] = result["entities"]
            yield _table(title, overall)
            yield _table(f"Label ({match})", result["triples"][match]["per_label"])
            if "entities" in result:
                yield _table("Entity type", result["entities"]["per_label"])


def _table(title: str, rows: dict[str, Any]) -> str:
    cells = [
        (name, *(f"{100 * row[key]:.2f}" for key in "prf"), row.get("gold", ""))
        for name, row in rows.items()
    ]
    header, aligns = (title, "P", "R", "F1", "Gold"), ("l", "r", "r", "r", "r")
    return table(cells, header=header, divider=True, aligns=aligns, max_col=80).rstrip()
