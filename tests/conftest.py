import os

import pytest
import spacy
import torch
from hypothesis import HealthCheck, settings
from support import RECORDS, SMALL_MADCGCN, SMALL_PAGCN, add_relex, load_parser, train
from transformers import BertConfig, BertModel, BertTokenizerFast

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")
os.environ["TOKENIZERS_PARALLELISM"] = "false"
# Read when Ray is imported: keep its cluster on loopback, and report nothing.
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = os.environ["RAY_USAGE_STATS_ENABLED"] = "0"


@pytest.fixture(autouse=True)
def seed():
    spacy.util.fix_random_seed(0)


@pytest.fixture(scope="session")
def parser():
    return load_parser()


@pytest.fixture(scope="session")
def joint():
    """MA-DCGCN on its own CNN, fitted to RECORDS."""
    nlp = load_parser()
    add_relex(nlp, SMALL_MADCGCN)
    return train(nlp)


@pytest.fixture(scope="session")
def given():
    """PA-GCN on the spans of a ruler, fitted to RECORDS."""
    nlp = load_parser()
    ruler = nlp.add_pipe("span_ruler", config={"spans_key": "names"})
    ruler.add_patterns(
        [
            {"label": e["label"], "pattern": r["text"][e["start"] : e["end"]]}
            for r in RECORDS
            for e in r["entities"]
        ]
    )
    add_relex(nlp, SMALL_PAGCN, entities="names")
    return train(nlp)


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """A real BERT with random weights, quick enough to train in a test."""
    folder = tmp_path_factory.mktemp("bert")
    letters = "abcdefghijklmnopqrstuvwxyz.,'"
    words = sorted({w.strip(".,") for r in RECORDS for w in r["text"].lower().split()})
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters)]
    vocab = {piece: i for i, piece in enumerate(dict.fromkeys(pieces + words))}
    BertTokenizerFast(vocab=vocab, model_max_length=64).save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(vocab),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=66,
    )
    BertModel(config).save_pretrained(folder)
    return str(folder)
