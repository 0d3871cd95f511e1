"""The corpus reader for `spacy train`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from .errors import GraphreError
from .examples import make_examples
from .formats import read_docs
from .pipeline import relex_names
from .swapping import swap_names
from .triples import is_annotated


@registry.readers("spacy-graphre.Corpus.v1")
def create_corpus(path: Path | None, swapped_copies: int = 0) -> Corpus:
    if path is None:
        raise GraphreError("The corpus has no path. Pass --paths.train FILE and --paths.dev FILE.")
    if swapped_copies < 0:
        raise GraphreError(f"swapped_copies must be at least 0, not {swapped_copies}.")
    return Corpus(Path(path), swapped_copies)


class Corpus:
    """Examples from a file or folder, annotated once by the pipeline's frozen components."""

    def __init__(self, path: Path, swapped_copies: int = 0) -> None:
        self.path = path
        self.swapped_copies = swapped_copies
        self._cached_for: tuple[Language, Sequence[str]] | None = None
        self._examples: list[Example] = []

    def __call__(self, nlp: Language) -> Iterator[Example]:
        # Frozen components are disabled during initialisation, which needs no parse.
        frozen = nlp.config.interpolate()["training"]["frozen_components"]
        annotators = [name for name in nlp.pipe_names if name in frozen]
        if self._cached_for != (nlp, annotators):
            self._examples = self._read(nlp, annotators)
            self._cached_for = (nlp, annotators)
        return iter(self._examples)

    def _read(self, nlp: Language, annotators: list[str]) -> list[Example]:
        references = read_docs(nlp, self.path)
        examples = make_examples(nlp, references, annotators=annotators)
        pipes: list[Any] = [nlp.get_pipe(name) for name in relex_names(nlp)]
        if not (self.swapped_copies and pipes):
            return examples
        annotated = list(filter(is_annotated, references))
        records = swap_names(annotated, pipes[0].gold_key, self.swapped_copies)
        # The texts as they are stay at least half of an epoch.
        return examples * self.swapped_copies + make_examples(nlp, records, annotators=annotators)
