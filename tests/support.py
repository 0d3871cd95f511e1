import json
import sys
from pathlib import Path

import pytest
import spacy
from thinc.api import Adam, warmup_linear

from spacy_graphre import make_examples
from spacy_graphre.cli.main import main

ROOT = Path(__file__).parents[1]
DATA = ROOT.parent / "shared" / "data"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the corpora are not in ../shared/data")

CNN = {
    "@architectures": "spacy.HashEmbedCNN.v2",
    "width": 32,
    "depth": 1,
    "embed_size": 500,
    "window_size": 1,
    "maxout_pieces": 2,
    "subword_features": True,
    "pretrained_vectors": None,
}
LISTENER = {
    "@architectures": "spacy-transformers.TransformerListener.v1",
    "upstream": "transformer",
    "pooling": {"@layers": "reduce_mean.v1"},
}
SMALL = {"tok2vec": CNN, "width": 32, "lstm_width": 16}
SMALL_MADCGCN = {"@architectures": "spacy-graphre.MADCGCN.v1", "head_width": 8, **SMALL}
SMALL_PAGCN = {"@architectures": "spacy-graphre.PAGCN.v1", **SMALL}
BOTH_MODELS = pytest.mark.parametrize("model", [SMALL_MADCGCN, SMALL_PAGCN], ids=["ma", "pa"])


def record(text, entities, triples, **rest):
    spans = [
        {"start": text.index(name), "end": text.index(name) + len(name), "label": label}
        for name, label in entities.items()
    ]
    names = list(entities)
    links = [{"head": names.index(h), "label": r, "tail": names.index(t)} for h, r, t in triples]
    return {"text": text, "entities": spans, "triples": links, **rest}


# Shared entities, two labels on one pair, a nested entity, both word orders, and no triple.
RECORDS = [
    record(
        "Maria Okafor founded and runs Brightline in Lisbon.",
        {"Maria Okafor": "PERSON", "Brightline": "ORG", "Lisbon": "PLACE"},
        [
            ("Maria Okafor", "founded", "Brightline"),
            ("Maria Okafor", "works_for", "Brightline"),
            ("Brightline", "based_in", "Lisbon"),
        ],
    ),
    record(
        "The University of Oslo hired Chen.",
        {"University of Oslo": "ORG", "Oslo": "PLACE", "Chen": "PERSON"},
        [("Chen", "works_for", "University of Oslo"), ("University of Oslo", "based_in", "Oslo")],
    ),
    record(
        "Tarn was bought by Velo.", {"Tarn": "ORG", "Velo": "ORG"}, [("Velo", "acquired", "Tarn")]
    ),
    record("Ravi never visited Nordia.", {"Ravi": "PERSON", "Nordia": "ORG"}, []),
]
TEXTS = [r["text"] for r in RECORDS]


def expected(r):
    names = [r["text"][e["start"] : e["end"]] for e in r["entities"]]
    return {(names[t["head"]], t["label"], names[t["tail"]]) for t in r["triples"]}


def strings(doc):
    return {(t.head.text, t.label, t.tail.text) for t in doc._.triples}


def assert_fits(nlp, records=RECORDS):
    docs = nlp.pipe([r["text"] for r in records])
    assert [strings(doc) for doc in docs] == [expected(r) for r in records]


def load_parser():
    return spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer", "senter"])


def add_relex(nlp, model, name="graph_relex", **settings):
    return nlp.add_pipe("graph_relex", name=name, config={"model": model, **settings})


def train(nlp, records=RECORDS, steps=100, names=("graph_relex",), **initialize):
    spacy.util.fix_random_seed(0)
    examples = make_examples(nlp, records)
    for name in names:
        nlp.get_pipe(name).initialize(lambda: examples, nlp=nlp, **initialize)
    optimizer = Adam(warmup_linear(0.01, 5, steps + 5), use_averages=False)
    with nlp.select_pipes(enable=list(names)):
        for _ in range(steps):
            nlp.update(examples, sgd=optimizer)
            optimizer.step_schedules()
    return nlp


def reload(nlp, folder, **settings):
    nlp.to_disk(folder)
    return spacy.load(folder, config={"components": {"graph_relex": settings}})


def write_jsonl(path, records):
    path.write_text("".join(json.dumps(r) + "\n" for r in records), encoding="utf-8")
    return path


def graphre(*arguments):
    """Run the command in this process, and return its exit status or its error message."""
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as stop:
        patch.setattr(sys, "argv", ["graphre", *map(str, arguments)])
        main()
    return stop.value.code
