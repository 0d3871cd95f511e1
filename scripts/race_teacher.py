"""Score conll04-unlabelled's teacher on the test set, and time it beside its student."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from spacy.util import minibatch

from benchmarks.timing import race
from spacy_graphre.formats.texts import Text, TextReader
from spacy_graphre.scoring import Tally
from spacy_graphre.workflows.extractor import Extractor
from spacy_graphre.workflows.label import plan_labelling

from .record_result import RESULTS, percent, save_result
from .train_workflow import COST

CORPUS = Path("corpus/conll04-unlabelled")
STUDENT = "training/conll04-unlabelled/model-best"


def score(records: Iterable[dict[str, Any]], texts: list[Text], least: float) -> dict[str, float]:
    """Both have the same entities in the same order, so indices compare."""
    tally = Tally()
    for record, text in zip(records, texts, strict=True):
        guesses = [t for t in record["triples"] + record["unsure"] if t["score"] >= least]
        sides: Any = (guesses, text.data["triples"])
        sides = [{(t["label"], (t["head"], t["tail"])) for t in side} for side in sides]
        tally.add(*sides)
    return percent(tally.result())


def main() -> None:
    test, reader = CORPUS / "test.spacy", TextReader()
    texts = list(reader.read(test))
    teacher = plan_labelling(Path("configs/conll04-schema.yml"), test, reader, None, None).labeller
    student = Extractor(STUDENT)
    lines: list[bytes] = []

    def teach(batch: list[Text]) -> None:
        lines.extend(teacher(batch).lines.splitlines())

    for job in (teacher, student):
        job(texts[:2])
    seconds = race({"teacher": teach, "student": student}, minibatch(texts, 96))
    records = list(map(json.loads, lines))
    result = {
        "labelling": json.loads((CORPUS / COST).read_bytes()),
        "test": {f"from {least}": score(records, texts, least) for least in (0.5, 0.7)},
        "sentences_per_second": {name: round(len(texts) / s, 2) for name, s in seconds.items()},
    }
    print(json.dumps(result, indent=1))
    save_result(RESULTS / "conll04-teacher.json", result)


if __name__ == "__main__":
    main()
