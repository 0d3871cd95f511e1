"""The docs' examples: `python` and `console` blocks run, `json` blocks are records,
and a `yaml` block is the schema for the commands after it.

`sh` blocks take minutes, so only the names in them are checked.
"""

import json
import re
import shlex
import shutil

import pytest
import spacy
import srsly
from support import RECORDS, ROOT, TEXTS, graphre, write_jsonl

from spacy_graphre import make_examples
from spacy_graphre.workflows import configure
from spacy_graphre.workflows.schedule import Schedule

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NEWS = [
    f"{name} {verb} Microsoft."
    for name in ("John Smith", "Anna Berg", "David Chen")
    for verb in ("is an engineer at", "has never worked for")
]
EACH_PAGE = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, *kinds):
    found = re.findall(r"(?ms)^```(\w+)\n(.*?)^```$", page.read_text(encoding="utf-8"))
    return [(kind, code) for kind, code in found if kind in kinds]


@EACH_PAGE
def test_examples_run(page, joint, tiny_bert, tmp_path, monkeypatch):
    """The pages' trainings run for a few steps of a tiny encoder, on a few records."""
    monkeypatch.setitem(configure.ENCODERS, (True, False), tiny_bert)
    monkeypatch.setattr(configure, "STUDENT_ENCODER", tiny_bert)
    monkeypatch.setattr(configure, "choose_schedule", lambda *_: Schedule(4, 2, 1, 2, 0.1, 1))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "training" / "demo").mkdir(parents=True)
    lines = (ROOT / "assets" / "demo" / "dev.jsonl").read_text(encoding="utf-8").splitlines(True)
    for name, kept in (("export.json", lines[:15]), ("test.json", lines[15:20])):
        (tmp_path / name).write_text("".join(kept), encoding="utf-8")
    (tmp_path / "texts.txt").write_text("\n".join(TEXTS + NEWS))
    (tmp_path / "facts.csv").write_text("head,label,tail\nVelo,acquired,Tarn\n")
    write_jsonl(tmp_path / "triples.jsonl", RECORDS)
    shutil.copy("test.json", "corrected.json")
    joint.to_disk("training/demo/model-best")
    names = {}
    for kind, code in blocks(page, "python", "console", "json", "yaml"):
        if kind == "python":
            exec(compile(code, page.name, "exec"), names)
        elif kind == "yaml":
            (tmp_path / "schema.yml").write_text(code)
        elif kind == "json":
            assert make_examples(spacy.blank("en"), map(json.loads, code.splitlines()))
        else:
            for line in re.findall(r"(?m)^\$ graphre (.*)", code):
                assert graphre(*shlex.split(line, comments=True)) == 0, line


def test_names_and_links_exist():
    project = srsly.read_yaml(ROOT / "project.yml")
    runnable = {*project["workflows"], *(command["name"] for command in project["commands"])}
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        assert set(re.findall(r"spacy project run ([a-z][\w-]+)", text)) <= runnable, page
        for path in re.findall(r"\b(?:spacy_graphre/)?(?:configs|scripts)/[\w/-]+\.\w+", text):
            assert (ROOT / path).exists(), (page, path)
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = page.parent / (path or page.name)
            assert target.exists(), (page, path)
            if anchor:
                titles = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8").lower())
                assert anchor in {re.sub(r"[^\w -]", "", t).replace(" ", "-") for t in titles}
