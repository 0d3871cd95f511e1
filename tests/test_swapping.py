import spacy
from hypothesis import given
from hypothesis import strategies as st
from support import RECORDS, SMALL_MADCGCN, add_relex, expected, load_parser, record, write_jsonl

from spacy_graphre import make_examples
from spacy_graphre.corpus import create_corpus
from spacy_graphre.swapping import swap_names

NLP = spacy.blank("en")


def swap(records, n_copies=20):
    docs = [example.reference for example in make_examples(NLP, records)]
    return list(swap_names(docs, "mentions", n_copies))


def sentence(head, label, tail, rest=""):
    entities = {head: "PERSON", tail: "ORG"}
    return record(f"{head} {label}  {tail}{rest}.", entities, [(head, label, tail)])


def test_a_name_gives_way_only_to_one_of_its_role():
    records = [
        sentence("Ana Li", "runs", "Tarn"),
        sentence("Bo", "runs", "Velo & Sons"),
        sentence("Cy", "left", "Nordia"),
    ]
    copies = swap(records)
    pairs = [("Ana Li", "Velo & Sons"), ("Bo", "Tarn"), ("Bo", "Velo & Sons"), ("Ana Li", "Tarn")]
    assert {copy["text"] for copy in copies} == {f"{a} runs  {b}." for a, b in pairs}
    assert set().union(*map(expected, copies)) == {(a, "runs", b) for a, b in pairs}


def test_mentions_of_one_name_change_together():
    twice = sentence("Ana", "runs", "Tarn", " for Ana")
    twice["entities"].append({"start": 19, "end": 22, "label": "PERSON"})
    texts = {copy["text"] for copy in swap([twice, sentence("Bo", "runs", "Tarn")])}
    assert texts == {"Bo runs  Tarn for Bo.", "Ana runs  Tarn."}


def test_nested_names_stay_and_unknown_pairs_stay_unknown():
    copies = swap([r | {"complete": False} for r in RECORDS])
    hired = [copy["text"] for copy in copies if "hired" in copy["text"]]
    assert set(hired) == {"The University of Oslo hired Maria Okafor."}
    assert not any(copy["complete"] for copy in copies)


@given(st.lists(st.lists(st.sampled_from(["Al", "b-c", "É", "\n", " ", "(", "d"]), min_size=3)))
def test_the_text_between_the_entities_is_kept(texts):
    def between(fields):
        edges = [0, *(e[side] for e in fields["entities"] for side in ("start", "end")), None]
        return tuple(fields["text"][a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))

    records = []
    for words in texts:
        doc = NLP.make_doc(" ".join(words))
        spans = [(t.idx, t.idx + len(t)) for t in doc if t.is_alpha][::2]
        entities = [{"start": start, "end": end, "label": "X"} for start, end in spans]
        records.append({"text": doc.text, "entities": entities, "triples": []})
    for copy in swap(records, 2):
        assert between(copy) in set(map(between, records))
        assert [t.text for t in make_examples(NLP, [copy])[0].predicted]


def test_the_corpus_adds_parsed_copies(tmp_path):
    nlp = load_parser()
    nlp.config["training"]["frozen_components"] = nlp.pipe_names
    add_relex(nlp, SMALL_MADCGCN)
    examples = list(create_corpus(write_jsonl(tmp_path / "data.jsonl", RECORDS), 3)(nlp))
    texts = [example.text for example in examples]
    assert texts[:12] == [r["text"] for r in RECORDS] * 3
    assert 12 < len(texts) <= 24 and not set(texts[12:]) & set(texts[:12])
    assert all(example.predicted.has_annotation("DEP") for example in examples)
