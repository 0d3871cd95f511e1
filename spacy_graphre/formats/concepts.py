"""For formats whose relations join concept ids rather than mentions."""

import re

_NO_CONCEPT = ("", "-", "-1")


def concept_keys(identifier: str) -> list[str]:
    """A mention can carry several ids, and the id of a gene variant has bars of its own."""
    parts = (part.strip() for part in (identifier, *re.split(r"[|,;]", identifier)))
    return [part for part in dict.fromkeys(parts) if part not in _NO_CONCEPT]
