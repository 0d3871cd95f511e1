"""check, init config, train, calibrate, evaluate and extract, as a user runs them."""

import json

import numpy as np
import pytest
import spacy
from spacy.tokens import Span
from spacy.training import Example
from support import (
    RECORDS,
    SMALL_MADCGCN,
    SMALL_PAGCN,
    TEXTS,
    add_relex,
    assert_fits,
    expected,
    graphre,
    load_parser,
    record,
    strings,
    write_jsonl,
)
from support import train as fit

from spacy_graphre import Triple, make_examples
from spacy_graphre.alignment import record_to_doc
from spacy_graphre.gold import read_gold
from spacy_graphre.records import Record
from spacy_graphre.scoring import compare, score_triples
from spacy_graphre.training import checkpoints
from spacy_graphre.training.calibration import calibration_error, fit_calibration
from spacy_graphre.workflows.annotations import read_negatives
from spacy_graphre.workflows.check import check
from spacy_graphre.workflows.configure import Choices, init_config
from spacy_graphre.workflows.loading import guess_language
from spacy_graphre.workflows.mistakes import count_confusions, list_mistakes
from spacy_graphre.workflows.schedule import choose_schedule
from spacy_graphre.workflows.split import MAX_TRAINING_WORDS, cut_long, split

NLP = spacy.blank("en")
FIRMS = ["Tarn", "Velo", "Nordia", "Brightline"]
BOUGHT = [
    record(f"{a} was bought by {b}.", {a: "ORG", b: "ORG"}, [(b, "acquired", a)])
    for a in FIRMS
    for b in FIRMS
    if a != b
]
HIRED = [
    record(f"{firm} hired {name}.", {firm: "ORG", name: "PERSON"}, [(name, "works_for", firm)])
    for firm in FIRMS
    for name in ("Chen", "Ravi")
]
BAG = record("Ana left Tarn. Bo saw Ana at Velo.", {"Ana": "P", "Tarn": "O", "Velo": "O"}, [])
BAG["entities"].append({"start": 22, "end": 25, "label": "P"})
BAG["triples"] = [{"head": [0, 3], "label": "at", "tail": 2}]


def to_doc(data):
    return record_to_doc(NLP, Record.parse(data)).doc


@pytest.fixture(scope="module")
def trained(tiny_bert, tmp_path_factory):
    """A run that is interrupted once, and goes on."""
    folder = tmp_path_factory.mktemp("own")
    data = write_jsonl(folder / "data.jsonl", BOUGHT)
    command = ["train", data, folder / "run", "--encoder", tiny_bert, "--steps", 60]
    keep = checkpoints._keep

    def interrupt(model, step):
        keep(model, step)
        raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(checkpoints, "_keep", interrupt)
        assert "--resume" in graphre(*command)
    assert "pass --resume" in graphre(*command)
    assert "differ" in graphre(*command, "--resume", "--symmetric", "acquired")
    assert graphre(*command, "--resume") == 0
    assert "no unfinished run" in graphre(*command, "--resume")
    return folder / "run"


def test_train_leaves_a_calibrated_pipeline(trained):
    nlp = spacy.load(trained / "model-best")
    assert_fits(nlp, BOUGHT)
    report = json.loads((trained / "report.json").read_text())
    relex = nlp.get_pipe("graph_relex")
    assert relex.threshold == report["calibration"]["threshold"]
    assert relex.calibration != (1, 0)
    assert spacy.util.load_config(trained / "resume.cfg")["vars"]["steps"] == 48
    assert not list(trained.glob("checkpoint*"))


def test_training_further_adds_labels_and_keeps_the_old(trained, tmp_path):
    data = write_jsonl(tmp_path / "new.jsonl", HIRED)
    base = trained / "model-best"
    assert "would overwrite" in graphre("train", data, trained, "--base", base, "--overwrite")
    assert graphre("train", data, tmp_path / "more", "--base", base, "--steps", 60) == 0
    assert_fits(spacy.load(tmp_path / "more" / "model-best"), BOUGHT + HIRED)


@pytest.mark.parametrize(
    "model", [SMALL_MADCGCN | {"n_heads": None}, SMALL_PAGCN], ids=["ma", "pa"]
)
def test_extending_keeps_every_weight(model):
    nlp = load_parser()
    relex = add_relex(nlp, model)
    fit(nlp, BOUGHT, steps=1)
    before = relex.model.shims[0].network.state_dict()
    examples = make_examples(nlp, HIRED)
    relex.extend(examples)
    after = relex.model.shims[0].network.state_dict()
    assert all((after[k][tuple(map(slice, v.shape))] == v).all() for k, v in before.items())
    assert relex.labels == ("acquired", "works_for")
    relex.update(examples)
    gradients = [
        p.grad
        for k, p in relex.model.shims[0].network.named_parameters()
        if "bias" in k and p.shape == (2,) and ("output" in k or "classify" in k)
    ]
    assert gradients and all(g[0] == 0 and g[1] != 0 for g in gradients)


def test_a_base_pipeline_gives_what_it_gave_before(tiny_bert, tmp_path):
    data = write_jsonl(tmp_path / "data.jsonl", BOUGHT)
    options = ["--base", "en_core_web_sm", "--encoder", tiny_bert, "--steps", 50]
    assert graphre("train", data, tmp_path / "run", *options) == 0
    text = "Velo was bought by Tarn. I can't realise why Apple paid $3bn in the U.K."
    base, built = spacy.load("en_core_web_sm"), spacy.load(tmp_path / "run" / "model-best")
    before, after = base(text), built(text)
    assert after.to_json() | {"spans": 0} == before.to_json() | {"spans": 0}
    assert (after.tensor == before.tensor).all()
    assert built.disabled == base.disabled
    assert ("Tarn", "acquired", "Velo") in strings(after)


def test_extract_and_evaluate(trained, tmp_path, capsys):
    model, output = trained / "model-best", tmp_path / "out.jsonl"
    source = write_jsonl(tmp_path / "in.jsonl", [{"id": 3, "text": BOUGHT[0]["text"], "mine": 1}])
    assert graphre("extract", model, source, output) == 0
    found = json.loads(output.read_text())
    assert (found["id"], found["mine"], expected(found)) == (3, 1, expected(BOUGHT[0]))

    (tmp_path / "a.txt").write_text("".join(r["text"] + "\n" for r in BOUGHT[:2]))
    for options, n_records in (([], 1), (["--lines"], 2)):
        assert graphre("extract", model, tmp_path / "a.txt", output, "--overwrite", *options) == 0
        found = list(map(json.loads, output.read_text().splitlines()))
        assert (len(found), sum(len(r["triples"]) for r in found)) == (n_records, 2)

    wrong = BOUGHT[1] | {"triples": [{"head": 0, "label": "acquired", "tail": 1}]}
    data = write_jsonl(tmp_path / "gold.jsonl", [wrong, *BOUGHT[2:]])
    options = ["-o", tmp_path / "s.json", "--plot", tmp_path / "pr.png"]
    assert graphre("evaluate", model, data, *options) == 0
    assert (
        "Missed, direction: ('Tarn', 'acquired', 'Nordia') in record 1" in capsys.readouterr().out
    )
    result = json.loads((tmp_path / "s.json").read_text())["end_to_end"]
    low, high = result["intervals"]["f"]
    assert low < result["triples"]["strict"]["f"] == 10 / 11 < high
    assert (tmp_path / "pr.png").read_bytes().startswith(b"\x89PNG")
    assert graphre("calibrate", model, data, tmp_path / "c", "--target-precision", 0.999) == 0
    assert "No threshold reached" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("head", "label", "tail", "causes"),
    [
        ((0, 2, "P"), "b", (3, 4, "O"), ["label", "label"]),
        ((3, 4, "O"), "a", (0, 2, "P"), ["direction", "direction"]),
        ((0, 1, "P"), "a", (3, 4, "O"), ["boundary", "boundary"]),
        ((0, 2, "O"), "a", (3, 4, "O"), ["type", "type"]),
        ((2, 3, "P"), "a", (3, 4, "O"), ["entity missed", "false entity"]),
    ],
)
def test_causes_of_errors(head, label, tail, causes, joint):
    entities = {"Ana Li": "P", "Tarn": "O", "Oslo": "L"}
    gold = [("Ana Li", "a", "Tarn"), ("Tarn", "c", "Oslo")]
    reference = to_doc(record("Ana Li runs Tarn. It is in Oslo.", entities, gold))
    doc = spacy.pipeline.Sentencizer()(NLP(reference.text))
    doc.spans["graph_relex"] = spans = [Span(doc, *head), Span(doc, *tail)]
    doc._.triples = [Triple(spans[0], label, spans[1])]
    example = Example(doc, reference)
    comparison = compare(example, "strict")
    found = list_mistakes(example, comparison, joint.get_pipe("graph_relex"), 1)
    assert [m["cause"] for m in found] == [causes[0], "out of reach", causes[1]]
    swap = {"gold": "a", "predicted": "b", "n": 1}
    assert (swap in count_confusions([comparison])) == (label == "b")


def test_a_bag_is_found_by_any_pair_and_counts_once():
    reference = to_doc(BAG)
    assert [(t.head.start_char, t.tail.text) for t in reference._.triples] == [(22, "Velo")]
    first, _, second, velo = reference.copy().ents
    for heads in ([first], [first, second]):
        velo.doc._.triples = [Triple(head, "at", velo) for head in heads]
        assert score_triples([Example(velo.doc, reference)])["f"] == 1


def test_the_other_pairs_of_a_bag_are_not_trained_on():
    nlp = load_parser()
    relex = add_relex(nlp, SMALL_PAGCN, reach=2)
    examples = make_examples(nlp, [BAG])
    relex.initialize(lambda: examples)
    scored = []
    classify = relex.model.shims[0].network.classify
    classify.register_forward_hook(lambda _, __, out: scored.append(len(out)))
    relex.update(examples)
    assert scored == [2 * (6 - 1)]


def test_check_finds_each_problem(tmp_path):
    far = record(
        "Al left. " + "It rained. " * 6 + "Bo came.", {"Al": "P", "Bo": "P"}, [("Al", "met", "Bo")]
    )
    mirrored = [
        r | {"triples": [{"head": h, "label": "Acquired", "tail": 1 - h} for h in (0, 1)]}
        for r in BOUGHT[:3]
    ]
    inside = record("Tarnish and Velo", {"Tarn": "ORG", "Velo": "ORG"}, [("Tarn", "met", "Velo")])
    data = write_jsonl(tmp_path / "a.jsonl", [*BOUGHT, far, *mirrored, inside])
    checkup = check(data, dev=write_jsonl(tmp_path / "b.jsonl", [BOUGHT[0], HIRED[0]]))
    findings = {finding.kind: finding.examples for finding in checkup.findings}
    assert findings.keys() == {
        *("misaligned", "rare labels", "spellings", "reach", "duplicates", "conflicts"),
        *("shared text", "dev labels", "symmetric", "no negatives"),
    }
    assert (findings["symmetric"], checkup.survey.ceilings[5]) == (["Acquired"], 19 / 20)
    assert checkup.signatures["ORG", "acquired", "ORG"] == 12
    assert check(write_jsonl(data, [*BOUGHT, RECORDS[3]])).findings == []


def test_init_config_follows_language_and_data(tiny_bert, tmp_path):
    def plan(records, **options):
        data = write_jsonl(tmp_path / "a.jsonl", records)
        return init_config(tmp_path / "c.cfg", data, Choices(tiny_bert), overwrite=True, **options)

    two = record("Al left. Bo came.", {"Al": "P", "Bo": "P"}, [("Al", "met", "Bo")])
    assert plan([two, *BOUGHT]).config["vars"]["reach"] == 2
    icelandic = plan([r | {"complete": False} for r in BOUGHT], lang="is")
    assert "parser-free" in " ".join(icelandic.reasons)
    nlp = spacy.util.load_model_from_config(
        spacy.util.load_config(tmp_path / "c.cfg"), auto_fill=True
    )
    assert (nlp.lang, nlp.pipe_names[0]) == ("is", "sentencizer")
    assert nlp.get_pipe("graph_relex").entity_source == "ents"
    assert "Cannot load the encoder" in graphre(
        "init", "config", tmp_path / "d.cfg", "--encoder", tmp_path
    )


def test_languages_are_told_apart():
    german = "Die Firma wurde von einer Frau gegründet, die seit Jahren in der Stadt wohnt. " * 3
    assert [guess_language(texts) for texts in ([german], TEXTS * 3)] == ["de", "en"]


def test_schedules_suit_any_size():
    small, large = choose_schedule(50, 50), choose_schedule(5000, 50_000)
    assert (small.steps * small.batch_size // 50, large.steps * large.batch_size // 5000) == (64, 5)
    assert large.steps % large.eval_frequency == 0


def test_split_keeps_documents_and_repeated_texts_together():
    records = [r | {"document": f"d{i // 2}"} for i, r in enumerate(BOUGHT + HIRED)]
    train, dev = split([to_doc(r) for r in [*records, *(r | {"document": "x"} for r in HIRED)]])
    documents = {r["text"]: r["document"] for r in records}
    assert dev and not {documents[d.text] for d in train} & {documents[d.text] for d in dev}


def test_long_documents_are_cut_between_triples():
    doc = spacy.tokens.Doc.from_docs([to_doc(r) for r in [BAG, *RECORDS] * 50])
    pieces = list(cut_long(NLP, doc))
    assert "".join(piece.text for piece in pieces) == doc.text
    assert max(map(len, pieces)) <= MAX_TRAINING_WORDS
    assert sum(len(read_gold(piece).triples) for piece in pieces) == len(doc._.triples)


def test_calibration_makes_scores_mean_what_they_say():
    draw = np.random.default_rng(0)
    logits = draw.normal(3, 6, 20_000)
    scores, right = 1 / (1 + np.exp(-logits)), draw.logistic(size=len(logits)) < 0.4 * logits - 1
    fitted = fit_calibration(scores, right)
    assert fitted == pytest.approx((0.4, -1), abs=0.06)
    assert calibration_error(fitted.apply(scores), right) < 0.015 < calibration_error(scores, right)
    assert fit_calibration(scores, ~right).slope > 0


def test_negatives_teach_no_relation_but_not_no_entities(tmp_path):
    (tmp_path / "no.txt").write_text("\n".join(r["text"] for r in BOUGHT))
    nlp = load_parser()
    add_relex(nlp, SMALL_MADCGCN)
    fit(nlp, BOUGHT, steps=40)
    relex, negatives = nlp.get_pipe("graph_relex"), read_negatives(nlp, tmp_path / "no.txt")
    assert relex.update(make_examples(nlp, negatives))["graph_relex"] > 1
    network = relex.model.shims[0].network
    assert not any(weights.grad.any() for weights in network.span_scorers.parameters())
