"""For corpora that label one pair per sentence, and say nothing of the others."""

from typing import Any

NO_RELATION = ("other", "no_relation")


def label_one_pair(head: int | str, label: str, tail: int | str) -> dict[str, Any]:
    pair = {"head": head, "tail": tail}
    if label.lower() in NO_RELATION:
        return {"triples": [], "unrelated": [pair], "complete": False}
    return {"triples": [pair | {"label": label}], "complete": False}
