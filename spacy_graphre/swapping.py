"""Copies of training texts with other names in them, from which a model must learn the wording."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

from spacy.tokens import Doc

from .alignment import gold_to_fields
from .gold import Gold, read_gold
from .triples import Mention

# An entity type alone, or with a relation's label and the side of it.
Role = tuple[str, ...]
# Tokens, each but the last with the space that follows it.
Name = tuple[str, ...]
_SWAP_RATE = 0.7


def swap_names(docs: Sequence[Doc], spans_key: str, n_copies: int) -> Iterator[dict[str, Any]]:
    """Yield up to `n_copies` records of each Doc. A name gives way to one that played its role."""
    draw = random.Random(0)
    golds = [read_gold(doc, spans_key) for doc in docs]
    casts = [(d, gold, _roles(gold)) for d, gold in zip(docs, golds, strict=True) if _fits(d, gold)]
    names: dict[Role, list[Name]] = defaultdict(list)
    for doc, _, roles in casts:
        for mention, played in roles.items():
            span = mention.to_span(doc)
            for role in played:
                names[role].append((*(token.text_with_ws for token in span[:-1]), span[-1].text))
    fields = [gold_to_fields(gold) for _, gold, _ in casts]
    for (doc, gold, roles), unchanged in list(zip(casts, fields, strict=True)) * n_copies:
        text = doc.text
        spelt = {mention: text[mention.start : mention.end] for mention in gold.entities}
        taken = set(spelt.values())
        # All mentions of a name change together or not at all, and a relation's role decides.
        chosen: dict[str, Name | None] = {spelt[m]: None for m in spelt if m not in roles}
        for mention in sorted(roles, key=lambda m: -len(roles[m][0])):
            name = draw.choice(names[draw.choice(roles[mention])])
            changes = "".join(name) not in taken and draw.random() < _SWAP_RATE
            chosen.setdefault(spelt[mention], name if changes else None)
            taken.add("".join(name))
        if swaps := {m.start: (m.end, new) for m in roles if (new := chosen[spelt[m]])}:
            yield unchanged | _rewrite(doc, gold, swaps)


def _fits(doc: Doc, gold: Gold) -> bool:
    return not gold.unaligned and all(doc.char_span(m.start, m.end) for m in gold.entities)


def _roles(gold: Gold) -> dict[Mention, list[Role]]:
    """A mention that overlaps another has none."""
    played: dict[Mention, list[Role]] = defaultdict(list)
    for head, label, tail, *_ in gold.triples:
        played[head].append((head.label, label, "head"))
        played[tail].append((tail.label, label, "tail"))
    mentions = gold.entities
    reached = [0, *accumulate((mention.end for mention in mentions), max)]
    following = [*(mention.start for mention in mentions[1:]), float("inf")]
    return {
        mention: played[mention] or [(mention.label,)]
        for mention, before, after in zip(mentions, reached, following, strict=False)
        if before <= mention.start and mention.end <= after
    }


def _rewrite(doc: Doc, gold: Gold, swaps: dict[int, tuple[int, Name]]) -> dict[str, Any]:
    """swaps: from the start of a mention to its end and its new name."""
    text, tokens, starts, ends, done_to = "", [], {}, {}, 0
    for token in doc:
        end = token.idx + len(token)
        if token.idx >= done_to:
            starts[token.idx] = len(text)
            done_to, pieces = swaps.get(token.idx, (end, (token.text,)))
            for piece in pieces:
                tokens.append((len(text), len(text) + len(piece.rstrip(" ") or piece)))
                text += piece
        if end == done_to:
            ends[end] = len(text)
            text += token.whitespace_
    entities = [
        {"start": starts[mention.start], "end": ends[mention.end], "label": mention.label}
        for mention in gold.entities
    ]
    return {"text": text, "tokens": tokens, "entities": entities}
