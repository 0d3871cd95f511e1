"""Docs from spaCy's relation tutorial, whose `doc._.rel` maps two first tokens to label scores."""

from spacy.tokens import Doc

from ..errors import GraphreError
from ..records import Record
from ..triples import span_key
from .draft import Draft
from .ledger import Ledger
from .offsets import Marked

_KEY = span_key("rel")


def recognises(doc: Doc) -> bool:
    return isinstance(doc.user_data.get(_KEY), dict)


def read(doc: Doc, where: str, ledger: Ledger) -> tuple[str, Record]:
    draft = Draft(doc.text, where, ledger)
    for span in doc.ents:
        key = f"token {span.start}"
        draft.entity(Marked(span.start_char, span.end_char), span.label_, key, kb_id=span.kb_id_)
    try:
        for (head, tail), scores in doc.user_data[_KEY].items():
            for label in (label for label, score in scores.items() if score >= 0.5):
                draft.link(f"token {head}", label, f"token {tail}")
    except TypeError, ValueError, AttributeError:
        raise GraphreError(
            f"{where}: doc._.rel must be {{(start, start): {{label: score}}}}."
        ) from None
    return draft.finish()
