"""The corpus reader for `spacy train`."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from .errors import GraphreError
from .examples import make_examples
from .formats import read_docs


@registry.readers("spacy-graphre.Corpus.v1")
def create_corpus(path: Path | None) -> "Corpus":
    if path is None:
        raise GraphreError("The corpus has no path. Pass --paths.train FILE and --paths.dev FILE.")
    return Corpus(Path(path))


class Corpus:
    """Examples from a file or folder, annotated once by the pipeline's frozen components."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._cached_for: tuple[Language, Sequence[str]] | None = None
        self._examples: list[Example] = []

    def __call__(self, nlp: Language) -> Iterator[Example]:
        # Frozen components are disabled during initialisation, which needs no parse.
        frozen = nlp.config.interpolate()["training"]["frozen_components"]
        annotators = [name for name in nlp.pipe_names if name in frozen]
        if self._cached_for != (nlp, annotators):
            references: Iterable[Doc] = read_docs(nlp, self.path)
            self._examples = make_examples(nlp, references, annotators=annotators)
            self._cached_for = (nlp, annotators)
        return iter(self._examples)
