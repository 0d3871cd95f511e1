"""Print the tables of docs/speed.md: python -m benchmarks"""

import argparse
import sys
from functools import partial
from pathlib import Path
from typing import Any

import torch
from spacy.language import Language
from spacy.util import minibatch

from .cores import time_cores
from .footprint import FIRST_TEXT, measure_footprint
from .inputs import NYT_TEST, make_inputs
from .presets import FAMILIES, Family
from .rivals import plain_hugging_face, stock_transformer
from .tables import print_table
from .timing import latency, race, run_pipeline, stage_shares
from .training_step import time_training

STOCK, PLAIN = "stock transformer pipe", "plain Hugging Face, sorted"
PARTS = ("cores", "prediction", "training", "memory")
LATENCY_SENTENCES = 20
TEXTS_PER_TURN = 128


def report_prediction(family: Family, pipelines: dict[str, Language]) -> None:
    encoder = next(iter(pipelines.values())).config["vars"]["encoder"]
    pipelines = {STOCK: stock_transformer(encoder)} | pipelines
    inputs = make_inputs(family.n_sentences)
    times = {}
    for kind, texts in inputs.items():
        jobs: dict[str, Any] = {name: partial(run_pipeline, nlp) for name, nlp in pipelines.items()}
        if kind == "sentences":
            jobs[PLAIN] = plain_hugging_face(encoder)
            # The first call readies the weights, and is counted with loading.
            race(jobs, [[FIRST_TEXT]])
        times[kind] = race(jobs, minibatch(texts, TEXTS_PER_TURN))
    f1 = {preset.name: f"{preset.test_f1():.2f}" for preset in family.presets}
    some = inputs["sentences"][:LATENCY_SENTENCES]
    print_table(
        [family.title, "Sentences/s", *(f"× stock, {k}" for k in inputs), "Latency, ms", "Test F1"],
        (
            [
                name,
                f"{family.n_sentences / spent:.0f}",
                *(f"{t[STOCK] / t[name]:.2f}" if name in t else "" for t in times.values()),
                f"{1000 * latency(pipelines[name], some):.0f}" if name in pipelines else "",
                f1.get(name, ""),
            ]
            for name, spent in times["sentences"].items()
        ),
    )


def report_resources(family: Family, pipelines: dict[str, Language]) -> None:
    texts = make_inputs(family.n_sentences)["sentences"][: 2 * TEXTS_PER_TURN]
    rows = []
    for preset in (preset for preset in family.presets if preset.precision != "float32"):
        footprint = measure_footprint(preset.path, preset.precision, texts)
        shares = stage_shares(pipelines[preset.name], texts).items()
        stages = ", ".join(f"{name} {share:.0%}" for name, share in shares if share >= 0.005)
        load, peak = footprint["load_seconds"], footprint["peak_gib"]
        rows.append([preset.name, f"{load:.1f}", f"{peak:.2f}", stages])
    print_table([family.title, "Load, s", "Peak, GiB", "Share of time"], rows)


def report_training(family: Family) -> None:
    preset = family.presets[0]
    step = time_training(preset.path, Path("corpus", preset.corpus, "train.spacy"), family.n_steps)
    _print_ratios(f"Training step, {preset.workflow}", step)


def report_cores(family: Family) -> None:
    preset = family.presets[0]
    texts = make_inputs(4 * family.n_sentences)["sentences"]
    _print_ratios(f"{len(texts)} sentences, {preset.workflow}", time_cores(preset.path, texts))


def report_memory(family: Family) -> None:
    preset, sentences = family.presets[0], make_inputs(5000)["sentences"]
    inputs = {
        "5,000 sentences": sentences,
        "250 articles of 20 sentences": [" ".join(some) for some in minibatch(sentences, 20)],
    }
    peaks = ((k, measure_footprint(preset.path, "auto", v)["peak_gib"]) for k, v in inputs.items())
    print_table([preset.workflow, "Peak, GiB"], ([kind, f"{peak:.2f}"] for kind, peak in peaks))


def _print_ratios(title: str, times: dict[str, float]) -> None:
    first = next(iter(times.values()))
    rows = ([name, f"{spent:.2f}", f"{first / spent:.2f}"] for name, spent in times.items())
    print_table([title, "Seconds", "× the first"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--family", choices=FAMILIES, action="append", help="By default, all.")
    parser.add_argument("--part", choices=PARTS, action="append", help="By default, all.")
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    families = [FAMILIES[name] for name in options.family or FAMILIES]
    missing = {p.workflow for f in families for p in f.presets if not p.path.exists()}
    missing |= set() if NYT_TEST.exists() else {"nyt-small-corpus"}
    if missing:
        sys.exit(f"Error: first `spacy project run` each of: {', '.join(sorted(missing))}.")
    cpu = torch.cpu.get_capabilities()
    has = [name for name in ("avx512_bf16", "avx512_vnni", "avx_vnni") if cpu.get(name)]
    print(f"{cpu['cpu_name']} ({', '.join(has)}), {options.threads} thread(s)\n")
    for family in families:
        torch.set_num_threads(options.threads)
        parts = options.part or PARTS
        if "cores" in parts:
            report_cores(family)
        if "prediction" in parts:
            pipelines = {preset.name: preset.load() for preset in family.presets}
            report_prediction(family, pipelines)
            report_resources(family, pipelines)
        if "training" in parts:
            report_training(family)
        if "memory" in parts and family is FAMILIES["minilm"]:
            report_memory(family)


if __name__ == "__main__":
    main()
