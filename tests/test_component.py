import pickle

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Example
from support import (
    BOTH_MODELS,
    RECORDS,
    SMALL_MADCGCN,
    TEXTS,
    add_relex,
    assert_fits,
    expected,
    load_parser,
    record,
    reload,
    strings,
    train,
)

from spacy_graphre import GraphreError, Triple, make_examples


@pytest.fixture(params=["joint", "given"])
def nlp(request):
    return request.getfixturevalue(request.param)


def test_overlapping_nested_and_multi_label_triples_are_learnt(nlp):
    assert_fits(nlp)
    triple = nlp(TEXTS[0])._.triples[0]
    assert (triple.head.label_, triple.tail.label_) == ("PERSON", "ORG")
    assert type(triple.score) is float


def test_found_mentions_go_to_a_span_group_and_leave_ents_alone(joint, tmp_path):
    doc = joint.make_doc(TEXTS[1])
    doc.ents = [Span(doc, 0, 1, "MINE")]
    doc = joint(doc)
    assert [s.text for s in doc.spans["graph_relex"]] == ["University of Oslo", "Oslo", "Chen"]
    assert [e.label_ for e in doc.ents] == ["MINE"]
    asked = reload(joint, tmp_path, annotate_ents=True)
    assert [e.text for e in asked(TEXTS[1]).ents] == ["University of Oslo", "Chen"]


def test_evaluate(nlp):
    scores = nlp.evaluate(make_examples(nlp, RECORDS))
    assert scores["triples_f"] == scores["graph_relex_f"] == 1.0
    assert scores["triples_per_type"]["based_in"]["gold"] == 2


def test_saving_and_loading_unpickles_nothing(nlp, tmp_path, monkeypatch):
    nlp.to_disk(tmp_path)
    for name in ("pickle.load", "pickle.loads", "torch.load"):
        monkeypatch.setattr(name, None)
    assert_fits(spacy.load(tmp_path))
    assert_fits(spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes()))


def test_pickle_as_spawned_workers_need(nlp):
    assert_fits(pickle.loads(pickle.dumps(nlp)))


def test_two_processes(nlp):
    docs = nlp.pipe(TEXTS * 2, n_process=2, batch_size=2)
    assert [strings(doc) for doc in docs] == [expected(r) for r in RECORDS] * 2


def test_batch_mates_do_not_change_scores(nlp):
    texts = [*TEXTS, "", "Chen founded Tarn and Velo in Oslo, which Ravi of Nordia then bought."]
    for text, doc in zip(texts, nlp.pipe(texts), strict=True):
        alone = [t.score for t in nlp(text)._.triples]
        assert [t.score for t in doc._.triples] == pytest.approx(alone, abs=1e-4)


def test_threshold_at_load_time(joint, tmp_path):
    assert len(reload(joint, tmp_path, threshold=0.0)(TEXTS[3])._.triples) == 2
    with pytest.raises(GraphreError, match="from 0 to 1"):
        reload(joint, tmp_path, threshold=50.0)


def test_a_later_format_or_other_weights_are_refused(joint, tmp_path):
    with pytest.raises(GraphreError, match="fixed by training"):
        reload(joint, tmp_path, model={"width": 48})
    saved = tmp_path / "graph_relex" / "cfg"
    saved.write_text(saved.read_text().replace('"format":1', '"format":2'))
    with pytest.raises(GraphreError, match="Upgrade"):
        spacy.load(tmp_path)(TEXTS[0])


def test_sourcing_under_another_name(joint, tmp_path):
    joint.to_disk(tmp_path)
    target = spacy.load("en_core_web_sm")
    target.add_pipe("graph_relex", name="relations", source=spacy.load(tmp_path))
    assert_fits(target)


def test_two_instances_keep_their_own_triples_and_scores():
    nlp = load_parser()
    for name, labels in (("people", ["founded", "works_for"]), ("firms", ["based_in"])):
        add_relex(nlp, SMALL_MADCGCN, name)
        train(nlp, names=[name], labels=labels)
    doc = nlp(nlp(TEXTS[0]))
    assert len(doc._.triples) == 3
    assert strings(doc) == expected(RECORDS[0])
    scores = nlp.evaluate(make_examples(nlp, RECORDS))
    assert (scores["people_f"], scores["firms_f"]) == (1.0, 1.0)
    assert scores["triples_r"] == pytest.approx(5 / 6)


def test_triples_set_by_the_user_stay(joint):
    doc = joint.make_doc(TEXTS[2])
    doc._.triples = [Triple(doc[0:1], "mine", doc[1:2])]
    assert strings(joint(doc)) == {("Tarn", "mine", "was"), ("Velo", "acquired", "Tarn")}


@pytest.mark.parametrize("text", ["", " ", "\n\n \t", "x"])
def test_blank_texts_give_no_triples(nlp, text):
    assert nlp(text)._.triples == []
    assert [len(doc._.triples) for doc in nlp.pipe([text, TEXTS[2], text])] == [0, 1, 0]


def test_pretokenised_doc(joint):
    doc = joint(Doc(joint.vocab, words=["Tarn", "was", "bought", "by", "Velo", "."]))
    assert strings(doc) == expected(RECORDS[2])


def test_long_text_loses_no_sentence(given):
    doc = given("\n\n".join([TEXTS[2]] * 300))
    assert len({t.head.start for t in doc._.triples if t.label == "acquired"}) == 300


def test_the_end_of_an_enormous_sentence_is_read(given, tmp_path):
    nlp = reload(given, tmp_path, threshold=0.0)
    words = ["and"] * 700 + ["Chen", "of", "Velo"]
    doc = nlp(Doc(nlp.vocab, words=words, sent_starts=[True] + [False] * 702))
    assert [t.label for t in doc._.triples] == ["founded", "works_for"]


@BOTH_MODELS
def test_a_triple_across_sentences_needs_reach(model):
    text = "Ana started a firm. It is called Tarn. Nobody came. It rained."
    data = [record(text, {"Ana": "PERSON", "Tarn": "ORG"}, [("Ana", "founded", "Tarn")])]
    for reach, score in ((1, 0.0), (2, 1.0)):
        nlp = load_parser()
        add_relex(nlp, model, reach=reach)
        assert train(nlp, data, 40).evaluate(make_examples(nlp, data))["triples_f"] == score


def test_a_head_may_be_its_own_tail():
    data = [record("Bakso comes from Java.", {"Bakso": "X", "Java": "X"}, [("Java", "in", "Java")])]
    nlp = load_parser()
    add_relex(nlp, SMALL_MADCGCN)
    assert_fits(train(nlp, data, 40), data)


def test_untrained_component(parser):
    relex = add_relex(load_parser(), SMALL_MADCGCN)
    with pytest.raises(GraphreError, match="untrained.*spacy train"):
        relex(parser(TEXTS[0]))


def test_missing_parser_or_tagger(joint):
    with pytest.raises(GraphreError, match="Put a parser"):
        joint(TEXTS[0], disable=["parser"])
    with pytest.raises(GraphreError, match="attribute_ruler"):
        joint(TEXTS[0], disable=["attribute_ruler"])
    unparsed = make_examples(joint, RECORDS, annotators=[])
    with pytest.raises(GraphreError, match="make_examples"):
        joint.get_pipe("graph_relex").update(unparsed)


def test_corpus_that_lost_its_triples(parser):
    references = [example.reference for example in make_examples(parser, RECORDS)]
    docs = DocBin().from_bytes(DocBin(docs=references).to_bytes()).get_docs(parser.vocab)
    examples = [Example(doc, doc) for doc in docs]
    with pytest.raises(GraphreError, match="store_user_data=True"):
        add_relex(spacy.blank("en"), SMALL_MADCGCN).initialize(lambda: examples)


def test_labels(joint):
    relex = add_relex(spacy.blank("en"), SMALL_MADCGCN)
    assert (relex.add_label("extra"), relex.add_label("extra")) == (1, 0)
    relex.initialize(lambda: make_examples(joint, RECORDS[2:]))
    assert relex.labels == ("acquired", "extra")
    with pytest.raises(GraphreError, match="was not in the data"):
        relex.update(make_examples(joint, RECORDS[:1]))
    with pytest.raises(GraphreError, match="`extend`"):
        relex.add_label("late")


@BOTH_MODELS
def test_unannotated_and_blank_docs_teach_nothing(model):
    nlp = load_parser()
    relex = add_relex(nlp, model)
    train(nlp, steps=0)
    for data in ([{"text": TEXTS[0]}], [{"text": " ", "triples": []}, {"text": "", "triples": []}]):
        assert relex.update(make_examples(nlp, data)) == {"graph_relex": 0.0}


def test_a_model_without_tree_or_tags_needs_only_sentences():
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    add_relex(nlp, SMALL_MADCGCN | {"n_bigcn_layers": 0, "pos_width": 0})
    assert_fits(train(nlp))
