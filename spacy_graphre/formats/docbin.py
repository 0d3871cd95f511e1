"""spaCy's `.spacy` files."""

from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..errors import GraphreError

SUFFIX = ".spacy"


def read_docs(path: Path, vocab: Vocab) -> Iterator[Doc]:
    try:
        return DocBin(store_user_data=True).from_disk(path).get_docs(vocab)
    except ValueError, KeyError, TypeError:
        raise GraphreError(
            f"{path} is not a whole .spacy file. Make it again with `graphre convert`."
        ) from None
