import json
import pickle

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span

from spacy_graphre import GraphreError, Triple, is_annotated

NLP = spacy.blank("en")
WANTED = [
    ("Ana Li", "PERSON", "founded", "Tarn Cycles", 0.5),
    ("Tarn Cycles", "ORG", "based_in", "Oslo", 1.0),
]


def describe(doc):
    return [(t.head.text, t.head.label_, t.label, t.tail.text, t.score) for t in doc._.triples]


@pytest.fixture
def doc():
    doc = NLP("In Oslo, Ana Li founded Tarn Cycles.")
    person, firm = Span(doc, 3, 5, "PERSON", kb_id="Q1"), Span(doc, 6, 8, "ORG")
    doc._.triples = [Triple(firm, "based_in", doc[1:2]), Triple(person, "founded", firm, 0.5)]
    return doc


def through_docbin(doc):
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin().from_bytes(data).get_docs(NLP.vocab))


@pytest.mark.parametrize(
    "carry",
    [
        Doc.copy,
        lambda doc: pickle.loads(pickle.dumps(doc)),
        lambda doc: Doc(spacy.blank("en").vocab).from_bytes(doc.to_bytes()),
        through_docbin,
    ],
)
def test_triples_survive_in_text_order(doc, carry):
    carried = carry(doc)
    assert describe(carried) == WANTED
    assert carried._.triples[0].head.kb_id_ == "Q1"
    assert carried._.triples[0].head.doc is carried


@pytest.mark.filterwarnings("error")
def test_from_docs_shifts_triples(doc):
    joined = Doc.from_docs([NLP("Hello"), doc, through_docbin(doc)])
    assert describe(joined) == WANTED * 2
    assert [t.head.start for t in joined._.triples] == [4, 7, 13, 16]


def test_as_doc_keeps_only_triples_inside_the_span(doc):
    assert describe(doc[3:].as_doc(copy_user_data=True)) == WANTED[:1]
    assert describe(doc[:5].as_doc(copy_user_data=True)) == []


def test_retokenising(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[3:5])
        retokenizer.split(doc[1], ["Os", "lo"], heads=[(doc[1], 1), doc[0]])
    assert describe(doc) == WANTED


def test_no_triples_differs_from_not_annotated(doc):
    assert NLP("x")._.triples == []
    assert not is_annotated(NLP("x"))
    doc._.triples = []
    assert is_annotated(through_docbin(doc))
    assert doc._.triples == []


def test_to_json_is_not_broken_by_triples(doc):
    assert json.loads(json.dumps(doc.to_json()))["text"] == doc.text


def test_append_fails_rather_than_doing_nothing(doc):
    with pytest.raises(NotImplementedError, match="Assign a list"):
        doc._.triples.append(doc._.triples[0])


def test_bad_triples_are_refused_and_nothing_is_lost(doc):
    for bad in [("Ana", "founded", "Tarn"), (NLP("x")[:], "r", doc[:1]), (doc[:0], "r", doc[:1])]:
        with pytest.raises(GraphreError):
            doc._.triples = [bad]
    assert describe(doc) == WANTED
