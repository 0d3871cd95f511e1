"""The CUDA path, against the CPU's. These need a GPU and CuPy."""

import copy
import json

import pytest
import spacy
import torch
from support import (
    BOTH_MODELS,
    LISTENER,
    RECORDS,
    add_relex,
    expected,
    graphre,
    strings,
    train,
    write_jsonl,
)
from test_networks import ROWS, build, random_words
from test_transformer import pipeline
from thinc.compat import has_cupy_gpu

from spacy_graphre import make_examples
from spacy_graphre.nn.network import Mentions, Words
from spacy_graphre.nn.precision import mixed_precision
from spacy_graphre.nn.token_encoder import BiLSTM

pytestmark = pytest.mark.skipif(not has_cupy_gpu, reason="CuPy finds no GPU")


@pytest.fixture(autouse=True)
def back_to_the_cpu():
    yield
    spacy.require_cpu()


def scores_and_gradients(network, words, device):
    network = copy.deepcopy(network).to(device).train()
    for module in network.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0
    words = Words(*(part.to(device) for part in words))
    mentions = Mentions(*torch.tensor([[1, 0, 2, 1], [1, 3, 4, 1]], device=device).T)
    heads = torch.arange(2, device=device)
    logits = network.pair_scorer(words, network.encode(words), mentions)(heads, 1 - heads).logits
    logits.square().sum().backward()
    return [logits.cpu(), *(p.grad.cpu() for p in network.parameters() if p.grad is not None)]


@pytest.mark.parametrize(("name", "settings"), ROWS, ids=str)
def test_networks_agree_with_the_cpu(name, settings):
    network, words = build(name, settings), random_words([11, 5, 8])
    with torch.backends.cudnn.flags(enabled=True, allow_tf32=False):
        on_gpu, on_cpu = (scores_and_gradients(network, words, d) for d in ("cuda", "cpu"))
    torch.testing.assert_close(on_gpu, on_cpu, atol=1e-3, rtol=1e-3)


def test_small_gradients_pass_through_the_lstm_in_mixed_precision():
    lstm, inputs = BiLSTM(8, 8).cuda(), torch.randn(2, 5, 8, device="cuda", requires_grad=True)
    with mixed_precision("bfloat16", inputs.device):
        states = lstm(inputs, torch.ones(2, 5, dtype=torch.bool, device="cuda"))
    # Below float16's smallest number.
    (1e-9 * states.float().sum()).backward()
    assert inputs.grad.all()


@BOTH_MODELS
def test_a_pipeline_trained_on_a_gpu_loads_on_either(model, tiny_bert, tmp_path):
    spacy.require_gpu()
    nlp = pipeline(tiny_bert)
    relex = add_relex(nlp, model | {"tok2vec": LISTENER}, spans_key="mentions")
    relex.entities = "mentions" if "PAGCN" in model["@architectures"] else None
    train(nlp, names=["transformer", "graph_relex"]).to_disk(tmp_path)
    for choose, device in ((spacy.require_gpu, "cuda"), (spacy.require_cpu, "cpu")):
        choose()
        loaded = spacy.load(tmp_path, config={"components.graph_relex.entities": relex.entities})
        network = loaded.get_pipe("graph_relex").model.shims[0].network
        assert {p.device.type for p in network.parameters()} == {device}
        docs = loaded.pipe(example.predicted for example in make_examples(loaded, RECORDS))
        assert list(map(strings, docs)) == list(map(expected, RECORDS))


def test_the_commands(tiny_bert, tmp_path):
    data, run = write_jsonl(tmp_path / "data.jsonl", RECORDS), tmp_path / "run"
    assert not graphre("train", data, run, "--dev", data, "--encoder", tiny_bert, "--steps", 150)
    for gpu_id in (0, -1):
        spacy.require_cpu()
        scores, found = tmp_path / "scores.json", tmp_path / f"found{gpu_id}.jsonl"
        assert not graphre("evaluate", run / "model-best", data, "-o", scores, "--gpu-id", gpu_id)
        assert json.loads(scores.read_text())["end_to_end"]["triples"]["strict"]["f"] == 1
        assert not graphre("extract", run / "model-best", data, found, "--gpu-id", gpu_id)
        counts = [len(json.loads(line)["triples"]) for line in found.read_text().splitlines()]
        assert counts == [len(record["triples"]) for record in RECORDS]
