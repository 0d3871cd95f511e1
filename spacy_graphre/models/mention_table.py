from collections.abc import Sequence

import numpy as np

from ..graph.windows import Ints, Windows
from ..triples import Mention


class MentionTable:
    """A batch's mentions, both in characters and as the model's rows of (start, end, type)."""

    def __init__(self, mentions: list[Mention], docs: Ints, rows: Ints, types: list[str]) -> None:
        self.mentions = mentions
        self.docs = docs
        self.rows = rows
        self.types = types
        self._indices = {key: i for i, key in enumerate(zip(docs.tolist(), mentions, strict=True))}

    @classmethod
    def from_mentions(
        cls, windows: Windows, by_doc: Sequence[Sequence[Mention]], known_types: list[str]
    ) -> MentionTable:
        """Each Doc's mentions must be in text order."""
        mentions = [mention for doc_mentions in by_doc for mention in doc_mentions]
        types = known_types + sorted({m.label for m in mentions}.difference(known_types))
        type_ids = {name: i for i, name in enumerate(types)}
        rows = np.zeros((len(mentions), 3), dtype=np.int64)
        if mentions:
            rows[:, :2] = np.concatenate([windows.locate(i, ms) for i, ms in enumerate(by_doc)])
            rows[:, 2] = [type_ids[mention.label] for mention in mentions]
        return cls(mentions, np.repeat(range(len(by_doc)), list(map(len, by_doc))), rows, types)

    @classmethod
    def from_rows(cls, windows: Windows, rows: Ints, types: list[str]) -> MentionTable:
        starts, ends = windows.start_chars[rows[:, 0]], windows.end_chars[rows[:, 1] - 1]
        columns = zip(starts.tolist(), ends.tolist(), rows[:, 2].tolist(), strict=True)
        mentions = [Mention(start, end, types[type_id]) for start, end, type_id in columns]
        return cls(mentions, windows.doc_of(rows[:, 0]), rows, types)

    def index(self, doc_index: int, mention: Mention) -> int:
        return self._indices[doc_index, mention]
