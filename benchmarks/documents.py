"""Print the tables of docs/documents.md: python -m benchmarks.documents [PART...]"""

import sys
import textwrap
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from spacy_graphre.gold import read_gold
from spacy_graphre.scoring import Tally, compare
from spacy_graphre.triples import StoredTriple
from spacy_graphre.workflows.loading import require_relex
from spacy_graphre.workflows.predictions import predict
from spacy_graphre.workflows.reach import within_reach

from .footprint import measure_footprint
from .inputs import NYT_TEST, read
from .tables import print_table

NYT_SMALL = Path("training/nyt-small/model-best")
N_SENTENCES = 2000
KINDS = ("unrelated", "negated", "hedged")


def as_from_a_pdf(text: str) -> str:
    """Lines of 60 characters, some with stray spaces at either end or doubled inside."""
    lines = textwrap.wrap(text, 60, break_long_words=False, break_on_hyphens=False)
    marred = (lambda s: s, lambda s: s + " ", lambda s: "  " + s, lambda s: s.replace(" ", "  ", 1))
    return "\n".join(marred[i % len(marred)](line) for i, line in enumerate(lines))


def score_joined(nlp: Language, docs: list[Doc], size: int, mar: Callable[[str], str]) -> float:
    """F1 of each sentence's set of strings. A triple across two sentences is a false one."""
    groups, tally = list(minibatch(docs, size)), Tally()
    texts = (mar(" ".join(doc.text for doc in group)) for group in groups)
    for group, joined in zip(groups, nlp.pipe(texts, batch_size=max(128 // size, 1)), strict=True):
        # Counting in characters that are not spaces finds a sentence in marred text too.
        owners = [i for i, doc in enumerate(group) for _ in "".join(doc.text.split())]

        def name(span: spacy.tokens.Span, owners: list[int] = owners) -> tuple[int, str]:
            before = span.doc.text[: span.start_char]
            return owners[len("".join(before.split()))], " ".join(span.text.split())

        gold = {
            (label, ((i, head), (i, tail)))
            for i, doc in enumerate(group)
            for head, label, tail in _strings(doc)
        }
        tally.add({(t.label, (name(t.head), name(t.tail))) for t in joined._.triples}, set(gold))
    return 100 * tally.result()["f"]


def _strings(doc: Doc) -> Iterable[tuple[str, str, str]]:
    return [(t.head.text, t.label, t.tail.text) for t in doc._.triples] + read_gold(doc).unaligned


def report_joined() -> None:
    nlp, docs = spacy.load(NYT_SMALL), read(NYT_TEST, N_SENTENCES)
    cases = {"One by one": (1, str), "Twenty joined": (20, str)}
    runs = {name: score_joined(nlp, docs, *case) for name, case in cases.items()}
    runs["Twenty joined, as from a PDF"] = score_joined(nlp, docs, 20, as_from_a_pdf)
    print_table(["NYT test sentences", "F1"], ([name, f"{f:.1f}"] for name, f in runs.items()))


def report_length() -> None:
    prose = " ".join(doc.text for doc in read(NYT_TEST, 5000))
    names = sorted({s.text for doc in read(NYT_TEST, 500) for s in doc.spans.get("mentions", [])})
    rows = (f"{i}\t{names[i % len(names)]}\t{names[7 * i % len(names)]}" for i in range(60_000))
    texts = {
        "Prose": prose,
        "No punctuation": " ".join(filter(str.isalnum, (prose * 2).split())),
        "A table": "\n".join(rows),
        "One token": "acgt" * 250_000,
    }
    sizes = (10_000, 100_000, 1_000_000)

    def cell(text: str) -> str:
        footprint = measure_footprint(NYT_SMALL, "auto", [text])
        return f"{footprint['run_seconds']:.1f} s, {footprint['peak_gib']:.1f} GiB"

    cells = ([kind, *(cell(text[:size]) for size in sizes)] for kind, text in texts.items())
    print_table(["Characters", *(f"{size:,}" for size in sizes)], cells)


def report_reach() -> None:
    nlp = spacy.load("training/redocred/model-best")
    reaches, relex = range(1, 6), require_relex(nlp)[0]
    held, found = [], []
    for example in predict(nlp, read(Path("corpus/redocred/test.spacy"), 100), gold_entities=True):
        guesses, truths = compare(example, "strict")
        triples = [triple for triple in truths.values() if isinstance(triple, StoredTriple)]
        held.append([within_reach(example.predicted, triples, r, relex.max_words) for r in reaches])
        found += [item in guesses for item in truths]
    within, hits = np.concatenate(held, axis=1).astype(bool), np.array(found)
    needs = np.diff(within, axis=0, prepend=False)
    shares = zip(within.mean(axis=1), (hits[needed].mean() for needed in needs), strict=True)
    rows = ([str(r), f"{a:.1%}", f"{b:.1%}"] for r, (a, b) in zip(reaches, shares, strict=True))
    print_table(["Reach", "Recall ceiling", "Recall of the triples that need this reach"], rows)


def report_junk() -> None:
    texts = [Path(f"assets/no-relation/{kind}.txt").read_text().splitlines() for kind in KINDS]
    rows = []
    for name in ("demo", "conll04", "conll04-negatives"):
        nlp = spacy.load(f"training/{name}/model-best")
        counts = [sum(len(doc._.triples) for doc in nlp.pipe(lines)) for lines in texts]
        pairs = [*zip(counts, map(len, texts), strict=True), (sum(counts), sum(map(len, texts)))]
        rows.append([name, *(f"{100 * n / total:.1f}" for n, total in pairs)])
    print_table(["False triples per 100 sentences", *KINDS, "all"], rows)


if __name__ == "__main__":
    PARTS = {
        "joined": report_joined,
        "length": report_length,
        "junk": report_junk,
        "reach": report_reach,
    }
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
