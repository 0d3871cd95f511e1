"""`nlp.pipe(n_process=...)` with workers that inherit the pipeline or are sent it."""

import multiprocessing
import shutil

import pytest
import spacy
import torch
from support import LISTENER, SMALL_MADCGCN, TEXTS, add_relex, train
from test_transformer import pipeline
from transformers import BertConfig, BertModel


def take_notes(doc):
    doc.user_data["threads"] = torch.get_num_threads()
    doc.user_data["vector"] = doc._.trf_data.model_output["last_hidden_state"][0, 1].tolist()
    return doc


spacy.Language.component("take_notes", func=take_notes)


@pytest.fixture(scope="module")
def deep(tiny_bert, tmp_path_factory):
    """More tensors than a fork server takes file descriptors, as at base size."""
    folder = shutil.copytree(tiny_bert, tmp_path_factory.mktemp("deep") / "bert")
    BertModel(BertConfig.from_pretrained(folder, num_hidden_layers=17)).save_pretrained(folder)
    nlp = pipeline(str(folder))
    add_relex(nlp, SMALL_MADCGCN | {"tok2vec": LISTENER})
    train(nlp, names=["transformer", "graph_relex"], steps=1)
    nlp.add_pipe("take_notes")
    return nlp


@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "forkserver"])
def test_workers_use_one_thread_each_and_have_the_weights(deep, method, monkeypatch):
    monkeypatch.setattr(spacy.language, "mp", multiprocessing.get_context(method))
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    docs = list(deep.pipe(TEXTS, n_process=2, batch_size=2))
    assert [doc.user_data["threads"] for doc in docs] == [1] * len(TEXTS)
    for doc, own in zip(docs, deep.pipe(TEXTS, batch_size=2), strict=True):
        assert list(doc.user_data["vector"]) == pytest.approx(own.user_data["vector"], abs=0.02)
