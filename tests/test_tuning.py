"""Tuned components of spaCy's, against the stock ones."""

import copy
import pickle
import random

import numpy as np
import pytest
import spacy
import srsly
import torch
from spacy.pipeline import AttributeRuler
from spacy.tokens import Doc
from support import TEXTS

from spacy_graphre.models.torch_ops import TorchProductOps
from spacy_graphre.models.tuning import tune
from spacy_graphre.nn.onednn import multiplies


@pytest.mark.parametrize("rows", [0, 3, 1500])
@pytest.mark.parametrize(("trans1", "trans2"), [(False, False), (False, True), (True, False)])
def test_torch_products_are_numpys(rows, trans1, trans2):
    x, y = np.random.rand(rows, 7).astype("f"), np.random.rand(7, 5).astype("f")
    found = TorchProductOps().gemm(
        x.T if trans1 else x, y.T if trans2 else y, trans1=trans1, trans2=trans2
    )
    np.testing.assert_allclose(found, x @ y, rtol=1e-5)


def test_tuning_leaves_the_parse_as_it_was():
    stock = spacy.load("en_core_web_sm")
    callback = {"@callbacks": "spacy-graphre.tune.v1"}
    ours = spacy.load("en_core_web_sm", config={"nlp": {"after_pipeline_creation": callback}})
    lent = isinstance(ours.get_pipe("tok2vec").model.ops, TorchProductOps)
    assert lent == multiplies(torch.float32)
    assert not isinstance(stock.get_pipe("tok2vec").model.ops, TorchProductOps)
    for one, other in zip(stock.pipe(TEXTS * 300), ours.pipe(TEXTS * 300), strict=True):
        assert one.to_json() == other.to_json()


def test_tuning_keeps_msgpack_hooks_that_are_registered_later():
    tune(spacy.blank("en"))
    assert srsly.msgpack_loads(srsly.msgpack_dumps(np.arange(3))).tolist() == [0, 1, 2]
    for word in ("first", "second"):

        def encode(value, chain=None, word=word):
            return word if isinstance(value, complex) else chain(value) if chain else value

        srsly.msgpack_encoders.register("graphre-test", func=encode)
        assert srsly.msgpack_loads(srsly.msgpack_dumps(1j)) == word


WORDS, TAGS = ["a", "A", "b", " "], ["X", "Y"]
RULES = [
    [[{"TAG": "X"}]],
    [[{"LOWER": "a"}], [{"TAG": {"IN": TAGS}, "ORTH": "a"}]],
    [[{"IS_SPACE": True}]],
    [[{"ORTH": "A"}, {"TAG": "Y"}]],
    [[{"TAG": "Y", "OP": "+"}]],
    [[{"IS_SENT_START": True}]],
]


@pytest.mark.parametrize("seed", range(10))
def test_a_tuned_ruler_finds_spacys_matches_as_its_rules_change(seed):
    draw, nlp = random.Random(seed), spacy.blank("en")
    nlp.add_pipe("attribute_ruler")
    ruler = tune(nlp).get_pipe("attribute_ruler")
    for _ in range(3):
        ruler.clear()
        for patterns in draw.sample(RULES, 3):
            ruler.add(patterns, {"POS": "NOUN"})
            for _ in range(10):
                doc = Doc(nlp.vocab, draw.choices(WORDS, k=4), tags=draw.choices(TAGS, k=4))
                assert ruler.match(doc) == AttributeRuler.match(ruler, doc)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda nlp: pickle.loads(pickle.dumps(nlp))])
def test_a_copy_of_a_tuned_ruler_has_its_own_rules(clone):
    nlp = spacy.blank("en")
    nlp.add_pipe("attribute_ruler").add([[{"ORTH": "a"}]], {"POS": "NOUN"})
    tune(nlp)("a b")
    other = clone(nlp)
    other.get_pipe("attribute_ruler").add([[{"ORTH": "b"}]], {"POS": "VERB"})
    assert [token.pos_ for token in other("a b")] == ["NOUN", "VERB"]
    assert [token.pos_ for token in nlp("a b")] == ["NOUN", ""]
