"""The trained pipelines to time, and their test F1 at each precision."""

import json
from pathlib import Path
from typing import NamedTuple

import spacy
from spacy.language import Language

from spacy_graphre.workflows.evaluate import evaluate


class Preset(NamedTuple):
    workflow: str
    precision: str
    corpus: str = "nyt-small"
    match: str = "strings"

    @property
    def name(self) -> str:
        return f"{self.workflow}, {self.precision}"

    @property
    def path(self) -> Path:
        return Path("training", self.workflow, "model-best")

    def load(self) -> Language:
        return spacy.load(self.path, config={"vars.precision": self.precision})

    def test_f1(self) -> float:
        """Scores are kept beside the pipeline until it is trained again."""
        as_trained = spacy.util.load_config(self.path / "config.cfg")["vars"]["precision"]
        suffix = "" if self.precision == as_trained else f"-{self.precision}"
        saved = self.path.with_name(f"test{suffix}.json")
        if not saved.exists() or saved.stat().st_mtime < self.path.stat().st_mtime:
            saved.write_text(json.dumps(evaluate(self.load(), f"corpus/{self.corpus}/test.spacy")))
        scores = json.loads(saved.read_text())
        result = scores.get("end_to_end") or scores["gold_entities"]
        return 100 * result["triples"][self.match]["f"]


class Family(NamedTuple):
    """Presets raced against one stock encoder. The first has the default settings."""

    title: str
    n_sentences: int
    n_steps: int
    presets: list[Preset]


_PRECISIONS = ("auto", "int8", "float32")
FAMILIES = {
    "minilm": Family(
        "MiniLM-L6",
        n_sentences=640,
        n_steps=6,
        presets=[
            *(Preset("nyt-small", precision) for precision in _PRECISIONS),
            Preset("nyt-small-fast", "int8"),
            Preset("nyt-small-cnn", "auto"),
            Preset("conll04-ner", "auto", "conll04", "strict"),
        ],
    ),
    "base": Family(
        "Base size",
        n_sentences=96,
        n_steps=2,
        presets=[Preset("conll04-base", p, "conll04", "strict") for p in _PRECISIONS],
    ),
}
