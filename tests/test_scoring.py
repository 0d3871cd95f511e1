import re

import pytest
import spacy
from spacy.training import Example
from support import DATA, needs_data, record

from spacy_graphre import GraphreError
from spacy_graphre.alignment import record_to_doc
from spacy_graphre.pair_scoring import Answer, score_labelled_pairs, semeval_scores
from spacy_graphre.records import Record
from spacy_graphre.scoring import score_entities, score_triples

NLP = spacy.blank("en")
TEXT = "Ana met Bo and Cy met Bo"
NAMES = {"Ana": "P", "Bo": "P", "Cy": "P"}
GOLD = record(TEXT, NAMES, [("Ana", "met", "Bo"), ("Cy", "met", "Bo")])


def example(predicted, gold):
    return Example(*(record_to_doc(NLP, Record.parse(r)).doc for r in (predicted, gold)))


def counts(scores):
    return round(scores["p"] * scores["predicted"]), scores["predicted"], scores["gold"]


def test_the_three_matches():
    guess = record(TEXT, NAMES | {"Ana": "ORG"}, [("Ana", "met", "Bo"), ("Bo", "met", "Ana")])
    guess["entities"].append({"start": 22, "end": 24, "label": "P"})
    guess["triples"].append({"head": 2, "label": "met", "tail": 3})
    examples = [example(guess, GOLD)]
    assert counts(score_triples(examples, "strict")) == (0, 3, 2)
    assert counts(score_triples(examples, "boundaries")) == (1, 3, 2)
    assert counts(score_triples(examples, "strings")) == (2, 3, 2)
    assert score_triples(examples, "strings")["f"] == pytest.approx(0.8)
    assert counts(score_entities(examples, None)) == (2, 4, 3)


@pytest.mark.parametrize("match", ["strict", "boundaries", "strings"])
def test_unaligned_gold_counts_as_missed(match):
    gold = GOLD | {"triples": [*GOLD["triples"], {"head": "Anä", "label": "saw", "tail": "Cy"}]}
    scores = score_triples([example(GOLD, gold)], match)
    assert counts(scores) == (2, 2, 3)
    assert counts(scores["per_label"]["saw"]) == (0, 0, 1)


def test_symmetric_labels_count_once_in_either_direction():
    gold = record(TEXT, NAMES, [("Ana", "met", "Bo"), ("Bo", "met", "Ana")])
    guess = record(TEXT, NAMES, [("Bo", "met", "Ana")])
    assert counts(score_triples([example(guess, gold)], symmetric=["met"])) == (1, 1, 1)


def test_only_labelled_pairs_of_incomplete_gold_are_judged():
    gold = record(TEXT, NAMES, [("Bo", "met", "Ana")], complete=False)
    assert counts(score_triples([example(GOLD, gold)])) == (0, 1, 1)
    gold["unrelated"] = [{"head": 1, "tail": 2}]
    assert counts(score_triples([example(GOLD, gold)])) == (0, 2, 1)


def test_unannotated_docs_are_not_scored_and_other_texts_are_refused():
    assert counts(score_triples([example(GOLD, {"text": TEXT})])) == (0, 0, 0)
    with pytest.raises(GraphreError, match="same text"):
        score_triples([example({"text": "Ana  met Bo and Cy met Bo"}, GOLD)])


def test_official_metrics_treat_the_reverse_direction_differently():
    def one(*triples, **rest):
        return record(TEXT, NAMES, triples, complete=False, **rest)

    right, reverse = ("Ana", "met", "Bo"), ("Bo", "met", "Ana")
    unrelated = one(unrelated=[{"head": 0, "tail": 1}])
    pairs = [(one(right), one(right)), (one(reverse), one(right)), (one(right), unrelated)]
    scores = score_labelled_pairs([example(*pair) for pair in pairs])
    assert scores["semeval_macro"] == pytest.approx({"p": 1 / 3, "r": 1 / 2, "f": 0.4})
    assert scores["tacred_micro"] == pytest.approx({"p": 1 / 2, "r": 1 / 2, "f": 0.5})
    assert score_labelled_pairs([example(GOLD, GOLD)]) is None


@needs_data
@pytest.mark.parametrize("number", [1, 2, 3, 5])
def test_semeval_metric_equals_the_released_results(number):
    def read(name):
        return (DATA / "semeval2010_task8" / "scorer_examples" / f"{name}{number}.txt").read_text()

    def answers(name):
        rows = (line.split() for line in read(name).splitlines() if line.strip())
        return {i: Answer(a.split("(")[0], "(e2" in a) if a != "Other" else None for i, a in rows}

    key, proposed = answers("answer_key"), answers("proposed_answer")
    scores = semeval_scores((truth, proposed.get(i)) for i, truth in key.items())
    released = re.findall(r"([\d.]+)%", read("result_scores").rpartition("MACRO-averaged")[2])
    assert [f"{100 * scores[measure]:.2f}" for measure in "prff"] == released
