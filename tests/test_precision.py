"""Reduced precision and the CPU kernels, against plain float32."""

import copy
import pickle

import numpy as np
import pytest
import spacy
import torch
from support import LISTENER, SMALL_MADCGCN, TEXTS, add_relex, assert_fits, train
from test_transformer import pipeline, token_vectors
from transformers import AutoConfig, AutoModel

from spacy_graphre.models.predictor import PaddedEncoder, make_predictor, make_runner
from spacy_graphre.nn.dropout import drop
from spacy_graphre.nn.int8 import Int8Linear, NormedInt8Linear
from spacy_graphre.nn.precision import cpu_has, resolve
from spacy_graphre.nn.short_attention import short_attention
from spacy_graphre.nn.unpadded_attention import UnpaddedAttention
from spacy_graphre.nn.unpadded_bert import UnpaddedBert

CPU = torch.device("cpu")
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
needs_vnni = pytest.mark.skipif(not cpu_has("avx512_vnni", "avx_vnni"), reason="no VNNI here")


@pytest.fixture(autouse=True)
def without_amx(monkeypatch):
    """With it, nothing here would run in int8."""
    capabilities = {**torch.cpu.get_capabilities(), "amx_bf16": False}
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: capabilities)


@pytest.mark.parametrize(
    ("instructions", "auto", "int8"),
    [
        ([], "float32", "float32"),
        (["avx_vnni"], "float32", "int8"),
        (["avx512_vnni", "avx512_bf16"], "bfloat16", "int8"),
        (["avx512_vnni", "avx512_bf16", "amx_bf16"], "bfloat16", "bfloat16"),
    ],
)
def test_precision_follows_the_hardware(instructions, auto, int8, monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: dict.fromkeys(instructions, True))
    assert [resolve(p, CPU) for p in ("auto", "int8", "float32")] == [auto, int8, "float32"]


@pytest.mark.parametrize("rate", [0.1, 0.5])
def test_dropout_keeps_the_mean_and_drops_at_its_rate(rate):
    dropped = drop(torch.ones(401, 301), rate)
    assert (dropped == 0).float().mean() == pytest.approx(rate, abs=0.005)
    assert dropped.mean() == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("trains", [False, True])
def test_short_attention_is_torchs(trains):
    query, key, value = torch.randn(3, 2, 4, 7, 8, requires_grad=trains)
    mask = torch.zeros(2, 1, 7, 7)
    mask[1, :, :, 5:] = torch.finfo().min
    wanted = torch.nn.functional.scaled_dot_product_attention(query, key, value, mask)
    found, _ = short_attention(None, query, key, value, mask)
    torch.testing.assert_close(found, wanted.transpose(1, 2))


@pytest.mark.parametrize("lengths", [[1], [3, 16, 17], [40] * 9 + [33]])
def test_the_attention_for_amx_is_the_plain_one(lengths, monkeypatch):
    mask = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"amx_bf16": True})
    attend = UnpaddedAttention(mask, 3, trains=False)
    projected = torch.randn(len(attend.cells), 3 * 24).bfloat16()
    assert attend.may_fuse
    fused, plain = (attend(None, rows, 0.0) for rows in (projected, projected.float()))
    torch.testing.assert_close(fused.float(), plain, atol=0.03, rtol=0)


@needs_vnni
def test_an_outlier_costs_other_tokens_nothing_in_int8():
    linear, states = torch.nn.Linear(64, 48), torch.randn(2, 5, 64)
    states[0, 0] *= 1000
    states[0, 1] = 0
    found = Int8Linear(linear, torch.randn(50, 64))(states)
    torch.testing.assert_close(found[:, 1:], linear(states)[:, 1:], atol=0.03, rtol=0)


@needs_vnni
def test_a_feature_that_is_always_huge_costs_the_rest_little_in_int8():
    linear, (sample, states) = torch.nn.Linear(64, 48), torch.randn(2, 50, 64)
    sample[:, 7] += 500
    states[:, 7] += 500
    torch.testing.assert_close(
        Int8Linear(linear, sample)(states), linear(states), atol=0.03, rtol=0
    )


@needs_vnni
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_normed_tokens_share_a_scale_in_int8(dtype):
    linear = torch.nn.Linear(64, 48)
    sample, states = torch.nn.functional.layer_norm(torch.randn(2, 50, 64), [64])
    wanted = linear(states)
    found = NormedInt8Linear(linear, sample, dtype)(states)
    torch.testing.assert_close(found, wanted.to(dtype), atol=0.04, rtol=0)
    assert torch.equal(linear(states), wanted)


@pytest.mark.parametrize(
    ("precision", "least"), [("bfloat16", 0.999), pytest.param("int8", 0.98, marks=needs_vnni)]
)
def test_reduced_vectors_are_close_but_not_equal(precision, least):
    exact, reduced = (
        torch.from_numpy(np.concatenate(token_vectors(pipeline(MINILM, precision=p), TEXTS)))
        for p in ("float32", precision)
    )
    assert least < torch.cosine_similarity(exact, reduced).min() < 0.999999


@pytest.mark.parametrize("precision", ["bfloat16", "int8"])
def test_prediction_follows_training_and_loading(precision, tiny_bert, tmp_path):
    nlp = pipeline(tiny_bert, precision=precision, blend_depth=1)
    add_relex(nlp, SMALL_MADCGCN | {"tok2vec": LISTENER})
    train(nlp, names=["transformer", "graph_relex"], steps=1)
    nlp(TEXTS[0])
    barely_trained = copy.deepcopy(nlp)
    barely_trained(TEXTS[0])
    assert_fits(train(nlp, names=["transformer", "graph_relex"]))
    assert_fits(barely_trained.from_bytes(nlp.to_bytes()))
    assert_fits(pickle.loads(pickle.dumps(nlp)))

    nlp.to_disk(tmp_path)
    exact = spacy.load(tmp_path, config={"components.transformer.model.precision": "float32"})
    saved, trained = (n.get_pipe("transformer").model.transformer for n in (exact, nlp))
    torch.testing.assert_close(saved.state_dict(), trained.state_dict(), atol=0, rtol=0)
    assert {p.dtype for p in saved.parameters()} == {torch.float32}
    assert_fits(exact)


@pytest.mark.parametrize("family", ["bert", "roberta", "xlm-roberta", "camembert", "distilbert"])
@pytest.mark.parametrize("lengths", [[1], [3, 16, 17], [40] * 9 + [33]])
@pytest.mark.parametrize("depth", [0, 1, 5])
def test_the_predictor_gives_hugging_faces_states(family, lengths, depth):
    sizes = {"hidden_size": 24, "num_hidden_layers": 2, "num_attention_heads": 3}
    config = AutoConfig.for_model(family, vocab_size=50, initializer_range=0.3, **sizes)
    model = AutoModel.from_config(config).eval()
    mask = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
    ids = torch.randint(5, 50, mask.shape).masked_fill(~mask, config.pad_token_id)
    with torch.no_grad():
        layers = model(ids, attention_mask=mask.long(), output_hidden_states=True).hidden_states
        lower = {1: layers[1], 5: layers[0]}
        wanted = ((layers[2] + lower[depth]) / 2**0.5 if depth else layers[2])[mask]
        predictor = make_predictor(model, "float32", None, depth)
        torch.testing.assert_close(predictor(ids, mask), wanted, atol=2e-4, rtol=1e-3)
    assert isinstance(predictor, UnpaddedBert) == (family != "distilbert")


def tiny_encoder(family, hidden_dropout=0.0, attention_dropout=0.0):
    sizes = {"hidden_size": 24, "num_hidden_layers": 2, "num_attention_heads": 3}
    rates = {
        "hidden_dropout_prob": hidden_dropout,
        "attention_probs_dropout_prob": attention_dropout,
    }
    config = AutoConfig.for_model(family, vocab_size=50, initializer_range=0.3, **sizes, **rates)
    return AutoModel.from_config(config, add_pooling_layer=False)


@pytest.mark.parametrize("family", ["bert", "roberta"])
@pytest.mark.parametrize("lengths", [[1], [3, 16, 17], [40] * 9 + [33]])
def test_training_without_padding_gives_hugging_faces_gradients(family, lengths):
    model = tiny_encoder(family).double()
    mask = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
    ids = torch.randint(5, 50, mask.shape).masked_fill(~mask, model.config.pad_token_id)
    d_states = torch.randn(sum(lengths), 24, dtype=torch.float64)
    runners = make_runner(model, 1), PaddedEncoder(model, 1)
    found, wanted = (
        torch.autograd.grad(runner.train()(ids, mask), list(model.parameters()), d_states)
        for runner in runners
    )
    assert isinstance(runners[0], UnpaddedBert)
    torch.testing.assert_close(found, wanted, atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize("rates", [(0.1, 0.0), (0.0, 0.1)])
def test_the_encoders_dropout_acts_only_in_training(rates):
    model = tiny_encoder("bert", *rates)
    model.embeddings.dropout.p = 0.0
    runner, ids = make_runner(model, 0), torch.randint(5, 50, (2, 9))
    for trains in (True, False):
        with torch.no_grad():
            once, again = (runner.train(trains)(ids, ids > 0) for _ in range(2))
        assert torch.equal(once, again) != trains
