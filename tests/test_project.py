"""The configs, scripts and commands, as `spacy project run` uses them."""

import json
import shlex
import shutil
import subprocess
import sys

import pytest
import spacy
import srsly
from spacy.cli.train import train
from spacy.training.initialize import init_nlp
from support import DATA, RECORDS, ROOT, TEXTS, graphre, needs_data, write_jsonl
from typer.testing import CliRunner

from scripts.prepare_corpus import fetch
from spacy_graphre import GraphreError
from spacy_graphre.formats import read_docs
from spacy_graphre.training.configs import merge_configs

PROJECT = srsly.read_yaml(ROOT / "project.yml")
MERGES = {
    command["name"]: [
        ROOT / part if "/" in part else part for part in ["base", *shlex.split(line)[5:-2]]
    ]
    for command in PROJECT["commands"]
    for line in command["script"]
    if "train_workflow" in line
}
FLAT = [RECORDS[0], *RECORDS[2:]]


def write_config(folder, encoder, *parts, steps=60):
    config = merge_configs(["base", *parts])
    data = str(write_jsonl(folder / "data.jsonl", FLAT))
    config["paths"] = {"train": data, "dev": data}
    config["vars"] |= {
        "encoder": encoder,
        "steps": steps,
        "warmup_steps": 5,
        "eval_frequency": steps,
    }
    config["training"]["dropout"] = 0.0
    if "ner" in parts:
        config["training"]["optimizer"]["learn_rate"]["initial_rate"] = 0.01
    config.to_disk(folder / "config.cfg", interpolate=False)
    return folder / "config.cfg"


@pytest.mark.parametrize("name", MERGES)
def test_each_workflow_config_is_consistent(name):
    config = merge_configs(MERGES[name]).interpolate()
    training = config["training"]
    # spaCy keeps only checkpoints that it has scored, so the last step must be one.
    assert training["max_steps"] % training["eval_frequency"] == 0
    model = spacy.util.registry.resolve({"model": config["components"]["graph_relex"]["model"]})
    assert model["model"].attrs["finds_entities"] == ("pagcn" not in MERGES[name])
    # In another order, the ruler's rules on the parse would not correct the tagger.
    sourced = [n for n in config["nlp"]["pipeline"] if "source" in config["components"][n]]
    assert sourced == [n for n in spacy.info("en_core_web_sm")["pipeline"] if n in sourced]


@pytest.mark.parametrize(
    ("parts", "settings"),
    [
        ([], ["end_to_end"]),
        (["cnn"], ["end_to_end"]),
        (["no-parser", "int8"], ["end_to_end"]),
        (["pagcn", "ner"], ["end_to_end", "gold_entities"]),
        (["pagcn", "static-vectors", "sgd"], ["gold_entities"]),
    ],
    ids=str,
)
def test_spacy_train_then_graphre_evaluate(parts, settings, tiny_bert, tmp_path, capsys):
    train(write_config(tmp_path, tiny_bert, *parts, steps=100), tmp_path)
    output = tmp_path / "scores.json"
    assert graphre("evaluate", tmp_path / "model-best", tmp_path / "data.jsonl", "-o", output) == 0
    scores = json.loads(output.read_text())
    assert [key for key in scores if isinstance(scores[key], dict)] == settings
    assert [scores[key]["triples"]["strict"]["f"] for key in settings] == [1.0] * len(settings)
    assert "Triples, boundaries" in capsys.readouterr().out


def test_end_to_end_scores_do_not_see_gold_entities(given, tmp_path):
    given.to_disk(tmp_path / "model")
    unseen = json.loads(json.dumps(RECORDS[2]).replace("Tarn", "Torn"))
    data, output = write_jsonl(tmp_path / "data.jsonl", [unseen]), tmp_path / "scores.json"
    assert graphre("evaluate", tmp_path / "model", data, "--output", output) == 0
    scores = json.loads(output.read_text())
    assert scores["gold_entities"]["triples"]["strict"]["r"] == 1.0
    assert scores["end_to_end"]["triples"]["strict"]["r"] == 0.0
    assert scores["end_to_end"]["entities"]["r"] == 0.5


def test_evaluate_errors(tmp_path):
    data = write_jsonl(tmp_path / "data.jsonl", RECORDS)
    assert "Cannot load" in graphre("evaluate", tmp_path / "none", data)
    assert "no graph_relex" in graphre("evaluate", "blank:en", data)
    assert "would overwrite" in graphre("evaluate", "blank:en", data, "-o", data)


def test_init_labels_round_trips(tmp_path):
    path = write_config(tmp_path, "unused", "cnn")
    result = CliRunner().invoke(spacy.cli.app, ["init", "labels", str(path), str(tmp_path)])
    assert result.exit_code == 0, result.output
    config = spacy.util.load_config(path)
    config["paths"]["train"] = str(write_jsonl(tmp_path / "less.jsonl", FLAT[1:]))
    labels = {"@readers": "spacy.read_labels.v1", "path": str(tmp_path / "graph_relex.json")}
    config["initialize"] = {"components": {"graph_relex": {"labels": labels}}}
    relex = init_nlp(config).get_pipe("graph_relex")
    assert relex.labels == ("acquired", "based_in", "founded", "works_for")
    assert not relex.inventory.exclusive


def test_a_changed_or_missing_file_is_refused(tmp_path):
    (tmp_path / "a").write_text("changed")
    with pytest.raises(GraphreError, match="not the pinned"):
        fetch(tmp_path / "a", PROJECT["assets"][0])
    with pytest.raises(GraphreError, match="LDC licence"):
        fetch(tmp_path / "b", PROJECT["assets"][-1])


@needs_data
def test_assets_are_pinned_as_in_the_manifest():
    manifest = {f"assets/data/{m['file']}": m for m in srsly.read_json(DATA / "manifest.json")}
    for asset in (a for a in PROJECT["assets"] if not a.get("extra")):
        pinned = manifest[asset["dest"]]
        assert (asset["url"], asset["checksum"]) == (pinned["url"], pinned["md5"])


def test_demo_data_aligns_and_is_held_apart():
    nlp, folder = spacy.blank("en"), ROOT / "assets" / "demo"
    train_texts, dev, test = (
        {doc.text for doc in read_docs(nlp, folder / name)}
        for name in ("train", "dev.jsonl", "test.jsonl")
    )
    assert not (train_texts & dev or train_texts & test or dev & test)


def test_wheels_work_away_from_the_checkout(tiny_bert, tmp_path):
    encoder = shutil.copytree(tiny_bert, tmp_path / "encoder")
    train(write_config(tmp_path, str(encoder), steps=100), tmp_path / "training" / "demo")
    shutil.rmtree(encoder)
    source = tmp_path / "source"
    shutil.copytree(ROOT / "spacy_graphre", source / "spacy_graphre")
    for name in ("setup.py", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)

    def python(*arguments, **options):
        command = [sys.executable, *map(str, arguments)]
        return subprocess.check_output(command, cwd=tmp_path, text=True, **options)

    python(ROOT / "scripts" / "package_pipeline.py", "demo", "1.2.3")
    (wheel,) = tmp_path.glob("packages/*/dist/*.whl")
    python("-m", "pip", "install", "--no-deps", "--target", "site", source, wheel)
    metadata = next(tmp_path.glob("site/en_graphre_demo-*.dist-info/METADATA")).read_text()
    assert "Requires-Dist: spacy-graphre>=0.1.0\n" in metadata
    program = (
        f"import spacy, sys; doc = spacy.load('en_graphre_demo')({TEXTS[2]!r});"
        "print(*doc._.triples[0][:3], sys.modules['spacy_graphre'].__file__)"
    )
    offline = {"PYTHONPATH": "site", "HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "empty")}
    assert python("-c", program, env=offline).startswith(f"Velo acquired Tarn {tmp_path}")
