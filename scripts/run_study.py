"""Train and score the rows of configs/studies/NAME.yml: python -m scripts.run_study NAME [GPU_ID]

A row that has its file in results/NAME is not run again.
"""

import random
import shutil
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import spacy
import srsly
from spacy.language import Language
from thinc.api import Config

from spacy_graphre.formats import read_docs
from spacy_graphre.scoring import Tally, compare
from spacy_graphre.training.configs import merge_configs
from spacy_graphre.workflows.convert import write_docs
from spacy_graphre.workflows.evaluate import evaluate
from spacy_graphre.workflows.predictions import predict
from spacy_graphre.workflows.schedule import choose_schedule

from .record_result import RESULTS, percent, save_result, summarise_run
from .train_workflow import train_workflow

STUDIES = Path(__file__).parents[1] / "configs" / "studies"


def read_study(name: str) -> Any:
    return srsly.read_yaml(STUDIES / f"{name}.yml")


def row_config(study: dict[str, Any], row: dict[str, Any], seed: int) -> Config:
    config = merge_configs(["base", *study["parts"], *row.get("parts", [])])
    n_texts = row.get("n_texts", 1)
    schedule = choose_schedule(n_texts, n_texts, study.get("steps"))
    # Every row is scored at its last step alone, so that none gains from a lucky checkpoint.
    config["vars"] |= {
        "steps": schedule.steps,
        "warmup_steps": schedule.warmup_steps,
        "eval_frequency": schedule.steps,
    }
    config["system"]["seed"] = seed
    config["components"]["graph_relex"]["model"] |= row.get("model", {})
    return config


def overlap_classes(pairs: list[tuple[Any, Any]]) -> Iterator[str]:
    """As Zeng et al. (2018) define them, on a text's (head, tail) pairs. A text may have two."""
    distinct = set(pairs)
    if len({end for pair in pairs for end in pair}) == 2 * len(pairs):
        yield "No overlap"
    if len(distinct) < len(pairs):
        yield "A pair shared"
    if len({end for pair in distinct for end in pair}) < 2 * len(distinct):
        yield "One entity shared"


def break_down(nlp: Language, test: Path) -> dict[str, dict[str, float]]:
    """Figures 3 and 4 of the MA-DCGCN paper."""
    tallies: dict[str, Tally] = defaultdict(Tally)
    for example in predict(nlp, read_docs(nlp, test), gold_entities=False):
        guesses, truths = compare(example, "strings")
        pairs: Any = [pair for _, pair in truths]
        count = f"{len(pairs)} in a sentence" if len(pairs) < 5 else "5 or more in a sentence"
        for name in (*overlap_classes(pairs), count):
            tallies[name].add(set(guesses), set(truths))
    return {name: percent(tally.result()) for name, tally in sorted(tallies.items())}


def _sample(corpus: Path, n_texts: int, folder: Path) -> Path:
    docs = read_docs(spacy.blank("en"), corpus / "train.spacy")
    write_docs(folder / "train.spacy", random.Random(0).sample(docs, n_texts))
    shutil.copy(corpus / "dev.spacy", folder)
    return folder


def run_row(
    study: dict[str, Any], row: dict[str, Any], seed: int, folder: Path, gpu_id: int = -1
) -> dict[str, Any]:
    corpus = Path("corpus", study["corpus"])
    data = _sample(corpus, row["n_texts"], folder / "corpus") if "n_texts" in row else corpus
    train_workflow(row_config(study, row, seed), data, folder, gpu_id)
    nlp = spacy.load(folder / "model-best")
    test = folder / "test.spacy"
    write_docs(test, read_docs(nlp, corpus / "test.spacy")[: study.get("n_test_texts")])
    result = summarise_run(folder, evaluate(nlp, test))
    if row.get("break_down") and not seed:
        result["by_kind"] = break_down(nlp, test)
    shutil.rmtree(folder)
    return result


def run_study(name: str, gpu_id: int = -1) -> None:
    study = read_study(name)
    for key, row in study["rows"].items():
        for seed in range(row.get("seeds", 1)):
            target = RESULTS / name / f"{key}-{seed}.json"
            if not target.exists():
                folder = Path("training", name, target.stem)
                save_result(target, run_row(study, row, seed, folder, gpu_id))


if __name__ == "__main__":
    run_study(sys.argv[1], *map(int, sys.argv[2:]))
