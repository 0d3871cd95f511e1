"""One batch of texts to lines of output, with each failure kept to its own text."""

import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ..errors import GraphreError
from ..formats.texts import Text
from ..graph.batching import batch_by_size
from ..records import ERROR_KEY, Record

# Every stage holds a whole batch, so this, and not the count of texts, bounds memory.
BATCH_CHARACTERS = 40_000
BATCH_TEXTS = 128
_REPLACED = ("triples", "unrelated", "unsure", "teachers", "complete", "sentences", ERROR_KEY)


class Output(NamedTuple):
    lines: bytes
    n_records: int
    errors: list[str]


def batch_texts[Item](
    items: Iterable[Item], size: Callable[[Item], int], most: int = BATCH_TEXTS
) -> Iterator[list[Item]]:
    return batch_by_size(items, size, BATCH_CHARACTERS, most)


def annotate_batch[Kind: Hashable](
    texts: Sequence[Text],
    kind_of: Callable[[Record, str], Kind],
    annotate: Callable[[list[Record], Kind], list[dict[str, Any]]],
) -> Output:
    """`annotate` gets the records of one kind together, and returns the keys to add to each."""

    def run(records: list[Record], kind: Kind) -> list[bytes]:
        annotated = zip(records, annotate(records, kind), strict=True)
        lines = (json.dumps(r.to_json() | added, ensure_ascii=False) for r, added in annotated)
        return [f"{line}\n".encode() for line in lines]

    results: dict[int, bytes | str] = {}
    groups: dict[Kind, dict[int, Record]] = defaultdict(dict)
    for i, text in enumerate(texts):
        try:
            record = unannotated_record(text)
            groups[kind_of(record, text.where)][i] = record
        except GraphreError as error:
            results[i] = str(error)
    for kind, records in groups.items():
        try:
            results |= zip(records, run([*records.values()], kind), strict=True)
        # One bad text fails its whole batch, so find which it was.
        except Exception:
            for i, record in records.items():
                try:
                    results[i] = run([record], kind)[0]
                except Exception as error:
                    results[i] = f"{texts[i].where}: {type(error).__name__}: {error}"
    ordered = [(text, results[i]) for i, text in enumerate(texts)]
    lines = (r if isinstance(r, bytes) else _failure(text, r) for text, r in ordered)
    return Output(b"".join(lines), len(texts), [r for _, r in ordered if isinstance(r, str)])


def unannotated_record(text: Text) -> Record:
    if isinstance(text.data, dict):
        text = text._replace(data={k: v for k, v in text.data.items() if k not in _REPLACED})
    return text.to_record()


def _failure(text: Text, error: str) -> bytes:
    kept = text.data if isinstance(text.data, dict) else {}
    kept = {key: value for key, value in kept.items() if key != "triples"}
    return (json.dumps(kept | {ERROR_KEY: error}, default=str) + "\n").encode()
