"""Records to pre-annotations for an annotation tool, least certain first."""

from pathlib import Path

from spacy.tokens import Doc

from ..errors import GraphreError
from ..export import EXPORTS
from ..formats import read_docs
from ..triples import read_triples
from .loading import blank
from .output import require_new, staged


def export(
    source: Path | str,
    target: Path | str,
    format_name: str,
    *,
    lang: str = "en",
    overwrite: bool = False,
) -> int:
    """Return how many records were written. `lang` is for tools that need tokens."""
    if format_name not in EXPORTS:
        raise GraphreError(f"Unknown format {format_name!r}. Choose from: {', '.join(EXPORTS)}.")
    target = Path(target)
    require_new(target, overwrite, Path(source))
    if target.is_dir() and any(target.iterdir()):
        raise GraphreError(f"{target} holds files, perhaps corrections. Choose another folder.")
    docs = sorted(read_docs(blank(lang), Path(source), max_loss=0), key=_certainty)
    with staged(target) as partial:
        EXPORTS[format_name](docs, partial)
    return len(docs)


def _certainty(doc: Doc) -> float:
    """That of the triple nearest to even odds. A text with no triple comes last."""
    return min((abs(triple.score - 0.5) for triple in read_triples(doc)), default=1)
