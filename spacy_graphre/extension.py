"""The `after_init` callback that lets `spacy train` go on with a sourced `graph_relex`."""

from collections.abc import Callable
from pathlib import Path

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from .component import DEFAULT_CONFIG, GraphRelex
from .formats import read_docs


@registry.callbacks("spacy-graphre.extend.v1")
def create_extender(path: Path) -> Callable[[Language], Language]:
    """Add the labels and entity types of the corpus at `path`."""

    def extend(nlp: Language) -> Language:
        examples = [Example(doc, doc) for doc in read_docs(nlp, Path(path))]
        for _, pipe in nlp.components:
            if isinstance(pipe, GraphRelex):
                pipe.extend(examples)
                # The threshold was chosen for calibrated scores, and training gives raw ones.
                pipe.threshold = DEFAULT_CONFIG["threshold"]
        return nlp

    return extend
