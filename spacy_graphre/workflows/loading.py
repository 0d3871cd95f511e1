"""Pipelines and languages by name, with errors that say what to do."""

import importlib
import pkgutil
import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

import spacy
import spacy.lang
from confection import ConfigValidationError
from spacy.language import Language
from thinc.api import set_gpu_allocator

from ..errors import GraphreError
from ..pipeline import relex_names

_SAMPLE_TEXTS = 200
_LEAST_WORDS = 30
# Running text has 30 to 60% stop words, and lists of terms far fewer.
_ENGLISH_SHARE = 0.25


def load_pipeline(name: str | Path, **options: Any) -> Language:
    try:
        return spacy.load(name, **options)
    except (OSError, ValueError, ImportError, ConfigValidationError) as error:
        raise GraphreError(f"Cannot load the pipeline {name}. {error}") from None


def use_gpu(gpu_id: int) -> None:
    """Pipelines that are loaded from now on run there. -1 changes nothing."""
    if gpu_id < 0:
        return
    try:
        spacy.require_gpu(gpu_id)
        set_gpu_allocator("pytorch")
    except (ValueError, RuntimeError) as error:
        raise GraphreError(
            f"Cannot use GPU {gpu_id}: {error}. Install CuPy and CUDA torch, or pass --gpu-id -1."
        ) from None


def absolute_name(pipeline: str) -> str:
    """A name that holds in any working directory."""
    return str(Path(pipeline).resolve()) if Path(pipeline).exists() else pipeline


def require_relex(nlp: Language) -> list[Any]:
    if not relex_names(nlp):
        raise GraphreError(
            f"The pipeline has no graph_relex component, only {nlp.pipe_names}. Give a pipeline "
            "that was trained with one."
        )
    return [nlp.get_pipe(name) for name in relex_names(nlp)]


def blank(lang: str) -> Language:
    try:
        return spacy.blank(lang)
    except ImportError as error:
        raise GraphreError(f"spaCy cannot tokenise the language {lang!r}. {error}") from None


def find_parser(lang: str) -> str | None:
    """The smallest of spaCy's own pipelines for the language that is installed."""
    names = (
        f"{lang}_core_{kind}_{size}" for size in ("sm", "md", "lg") for kind in ("web", "news")
    )
    return next(filter(spacy.util.is_package, names), None)


def guess_language(texts: Iterable[str]) -> str:
    """The language whose stop words are commonest. English, unless another is clearly likelier."""
    sample = " ".join(text[:2000] for text in islice(texts, _SAMPLE_TEXTS)).lower()
    words = Counter(re.findall(r"[^\W\d]+", sample))

    def share(lang: str) -> float:
        try:
            stop_words = importlib.import_module(f"spacy.lang.{lang}.stop_words").STOP_WORDS
        except ImportError:
            return 0.0
        return sum(n for word, n in words.items() if word in stop_words) / max(words.total(), 1)

    is_latin = sum(n for word, n in words.items() if word[0] < "\u0250") >= words.total() / 2
    if is_latin and (words.total() < _LEAST_WORDS or share("en") >= _ENGLISH_SHARE):
        return "en"
    shares = {m.name: share(m.name) for m in pkgutil.iter_modules(spacy.lang.__path__) if m.ispkg}
    best = max(shares, key=shares.__getitem__)
    if shares[best] >= max(_ENGLISH_SHARE if is_latin else 0.1, 1.5 * shares["en"]):
        return best
    if is_latin:
        return "en"
    raise GraphreError("Cannot tell the text's language. Name it, as in --lang zh.")
