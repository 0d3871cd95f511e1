"""graphre label, its teachers, and training on their labels."""

import json
import re

import pytest
import spacy
import srsly
from hypothesis import given
from hypothesis import strategies as st
from spacy.util import registry
from support import expected, graphre, record, strings, write_jsonl

from spacy_graphre import GraphreError
from spacy_graphre.alignment import teachers_of
from spacy_graphre.formats import read_docs
from spacy_graphre.teachers import Question
from spacy_graphre.teachers.entailment import create_entailment
from spacy_graphre.teachers.renaming import Renamer
from spacy_graphre.teachers.schema import RelationType, read_schema
from spacy_graphre.workflows import configure
from spacy_graphre.workflows.annotations import read_negatives
from spacy_graphre.workflows.label import label
from spacy_graphre.workflows.teaching import count_repeats

RELATIONS = {
    "works_for": {"head": "PERSON", "tail": "ORG", "says": "{head} works for {tail}."},
    "acquired": {"head": "ORG", "tail": "ORG", "says": "{head} bought {tail}."},
}
JOINED = record("Chen joined Velo.", {"Chen": "PERSON", "Velo": "ORG"}, [], id=1)
SUED = record("Ravi sued Tarn.", {"Ravi": "PERSON", "Tarn": "ORG"}, [], id=2)
BOUGHT = record("Tarn was bought by Velo.", {"Tarn": "ORG", "Velo": "ORG"}, [], id=3)
PATTERN = [
    {"RIGHT_ID": "verb", "RIGHT_ATTRS": {"LEMMA": "join"}},
    {"LEFT_ID": "verb", "REL_OP": ">", "RIGHT_ID": "tail", "RIGHT_ATTRS": {"DEP": "dobj"}},
    {"LEFT_ID": "verb", "REL_OP": ">", "RIGHT_ID": "head", "RIGHT_ATTRS": {"DEP": "nsubj"}},
]
ASKED = []


@registry.misc("tests.by_word")
def create_by_word(schema, nlp, scores: dict[str, float], stop_at: int | None = None):
    """Answers by a word of the context, for the direction of the text."""

    def answer(questions):
        if len(ASKED) == stop_at:
            raise KeyboardInterrupt
        ASKED.extend(q.context.text for q in questions)
        found = (
            (q, [s for word, s in scores.items() if word in q.context.text]) for q in questions
        )
        return [(s[0] if q.head.start < q.tail.start else 0.0) if s else None for q, s in found]

    return answer


def by_word(**scores):
    return {"use": "tests.by_word", "scores": scores}


def write_schema(folder, *teachers, relations=RELATIONS, **settings):
    data = {"relations": relations} | ({"teachers": list(teachers)} if teachers else {})
    srsly.write_yaml(folder / "schema.yml", json.loads(json.dumps(data | settings)))
    return folder / "schema.yml"


def labelled(folder, texts, *teachers, **settings):
    schema, source = write_schema(folder, *teachers, **settings), folder / "in.jsonl"
    assert label(schema, write_jsonl(source, texts), folder / "out.jsonl").n_failed == 0
    return list(srsly.read_jsonl(folder / "out.jsonl"))


def verdicts(records):
    return [
        expected(r) or ("unrelated" if r["complete"] else "unsure" if r["unsure"] else "unknown")
        for r in records
    ]


def test_the_default_teacher_on_raw_text(tmp_path):
    texts = [
        "Maria Okafor is an engineer at Microsoft.",
        "Maria Okafor has never worked at Microsoft.",
        "GitHub Inc. was bought by Microsoft. </s> It rained.",
        "It rained.",
    ]
    found = labelled(tmp_path, [{"text": text} for text in texts])
    assert verdicts(found) == [
        {("Maria Okafor", "works_for", "Microsoft")},
        "unrelated",
        {("Microsoft", "acquired", "GitHub Inc.")},
        "unrelated",
    ]
    assert (found[0]["teachers"], found[0]["triples"][0]["teacher"]) == (
        ["entailment"],
        "entailment",
    )


def test_doubt_is_unknown_and_not_negative(tmp_path):
    teacher = by_word(joined=0.9, sued=0.5, bought=0.1)
    found = labelled(
        tmp_path, [JOINED, SUED, BOUGHT, JOINED | {"text": "Chen nursed Velo."}], teacher
    )
    assert verdicts(found) == [{("Chen", "works_for", "Velo")}, "unsure", "unrelated", "unknown"]
    assert [len(r["unrelated"]) for r in found] == [0, 0, 1, 0]
    assert (found[0]["entities"], found[2]["id"]) == (JOINED["entities"], 3)


def test_pairs_beyond_the_reach_are_unknown(tmp_path):
    far = record("Chen joined us. We all like Velo.", {"Chen": "PERSON", "Velo": "ORG"}, [])
    assert verdicts(labelled(tmp_path, [far], by_word(joined=0.9))) == ["unknown"]
    (tmp_path / "out.jsonl").unlink()
    assert expected(labelled(tmp_path, [far], by_word(joined=0.9), reach=2)[0])


@pytest.mark.parametrize(
    "table",
    [
        "head,label,tail\nVelo,acquired,Tarn\nChen,likes,Velo\n",
        "\ufeffKnown facts\r\n\r\nSubject;Relation;Object\r\nVELO; Acquired ;tarn\r\n",
    ],
)
def test_teachers_combine_and_each_is_named(table, tmp_path):
    (tmp_path / "facts.csv").write_bytes(table.encode())
    teachers = [
        {"use": "facts", "path": "facts.csv"},
        {"use": "patterns", "patterns": {"works_for": [PATTERN]}},
        by_word(sued=0.0, bought=1.0),
    ]
    ASKED.clear()
    found = labelled(tmp_path, [JOINED, SUED, BOUGHT], *teachers)
    wanted = [{("Chen", "works_for", "Velo")}, "unrelated", {("Velo", "acquired", "Tarn")}]
    assert verdicts(found) == wanted
    assert [t["teacher"] for r in found for t in r["triples"]] == ["patterns", "facts"]
    assert [SUED["text"]] == ASKED


def test_another_extractors_records(tmp_path):
    theirs = [
        {
            "text": JOINED["text"],
            "triples": [{"head": "Chen", "label": "Works For", "tail": "Velo"}],
        },
        {"text": SUED["text"], "triples": []},
        {"text": BOUGHT["text"], "triples": [{"head": "V.", "label": "acquired", "tail": "Tarn"}]},
    ]
    write_jsonl(tmp_path / "theirs.jsonl", theirs)
    texts = [JOINED, SUED, BOUGHT, JOINED | {"text": "Chen nursed Velo."}]
    found = labelled(tmp_path, texts, {"use": "records", "path": "theirs.jsonl"})
    assert verdicts(found) == [{("Chen", "works_for", "Velo")}, "unrelated", "unknown", "unknown"]


def test_a_symmetric_relation_is_listed_once(tmp_path):
    (tmp_path / "facts.csv").write_text("head,label,tail\nVelo,rival,Tarn\n")
    relations = {"rival": {"head": "ORG", "tail": "ORG", "symmetric": True}}
    (found,) = labelled(
        tmp_path, [BOUGHT], {"use": "facts", "path": "facts.csv"}, relations=relations
    )
    assert expected(found) == {("Tarn", "rival", "Velo")}


@given(st.text(), st.text())
def test_names_stay_text_in_a_statement(head, tail):
    relation = RelationType(head="A", tail="B", says="{head}|{ Tail }")
    for name in (head, "{tail}", r"\1"):
        assert relation.statements(name, tail) == [f"{name}|{tail}"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("relations:\n  a:\n    says: {head} is {tail}\n", "put quotes"),
        ("relations:\n  a: {head: A, tail: B, says: 'x {head}'}", "must hold {head} and {tail}"),
        ("relations:\n  a: {head: A}", "relations.a.tail"),
        ("relations:\n  a: {head: A, tail: B}\n  a: {head: A, tail: C}", "duplicate key"),
        ("relations:\n  a: {head: A, tail: B, say: x}", "relations.a.say"),
        ("- a", "expected keys such as relations"),
        ("relations: !!python/object/apply:os.getcwd []", "constructor"),
        ("", "is empty"),
    ],
)
def test_bad_schemas(text, message, tmp_path):
    (tmp_path / "schema.yml").write_text(text)
    with pytest.raises(GraphreError, match=re.escape(message)):
        read_schema(tmp_path / "schema.yml")


def test_a_schema_as_an_editor_saves_it(tmp_path):
    text = write_schema(tmp_path).read_text().replace("head:", "Head:").replace("\n", "\r\n\r\n")
    (tmp_path / "saved.yml").write_bytes(text.encode("utf-8-sig"))
    assert read_schema(tmp_path / "saved.yml") == read_schema(tmp_path / "schema.yml")


@pytest.mark.parametrize(
    ("teacher", "message"),
    [
        ({"use": "oracle"}, "no teacher 'oracle'"),
        ({"use": "facts"}, "path"),
        ({"use": "facts", "path": "none.csv"}, "does not exist"),
        ({"use": "facts", "path": "facts.csv"}, "none of the schema's relations"),
        ({"use": "patterns", "patterns": {"works_for": [PATTERN[:2]]}}, "RIGHT_ID head and tail"),
        ({"use": "patterns", "patterns": {"works_for": [PATTERN[::-1]]}}, "Pattern 1 of works_for"),
        ({"use": "entailment", "modle": "x"}, "modle"),
    ],
)
def test_bad_teachers_leave_nothing(teacher, message, tmp_path):
    (tmp_path / "facts.csv").write_text("head,label,tail\na,likes,b\n")
    source = write_jsonl(tmp_path / "in.jsonl", [JOINED])
    assert message in graphre(
        "label", write_schema(tmp_path, teacher), source, tmp_path / "o.jsonl"
    )
    assert not list(tmp_path.glob("o.jsonl*"))


@pytest.mark.parametrize(
    ("text", "source"), [({"text": "Hi."}, "en_core_web_sm"), (JOINED, "records")]
)
def test_a_type_that_is_never_produced(text, source, tmp_path):
    schema = write_schema(tmp_path, relations={"a": {"head": "PERSON", "tail": "COMPANY"}})
    error = graphre(
        "label", schema, write_jsonl(tmp_path / "in.jsonl", [text]), tmp_path / "o.jsonl"
    )
    assert all(part in error for part in ("'COMPANY'", source, "ORG"))


def test_resuming_asks_nothing_twice(tmp_path):
    source = write_jsonl(tmp_path / "in.jsonl", [JOINED | {"id": i} for i in range(40)])
    command = ["label", write_schema(tmp_path, by_word(joined=1) | {"stop_at": 16}), source]
    target = tmp_path / "out.jsonl"
    ASKED.clear()
    assert "--resume" in graphre(*command, target)
    (tmp_path / "other").mkdir()
    other = write_schema(tmp_path / "other", by_word(joined=0))
    assert "schema changed" in graphre("label", other, source, target, "--resume")
    ASKED.append("go")
    assert graphre(*command, target, "--resume") == 0
    assert [r["id"] for r in srsly.read_jsonl(target)] == list(range(40))
    assert len(ASKED) == 41


def test_the_least_certain_go_out_for_correction(tmp_path):
    labelled(tmp_path, [BOUGHT, JOINED, SUED], by_word(joined=0.9, sued=0.5, bought=0.1))
    tasks = tmp_path / "tasks.jsonl"
    assert (
        graphre("export", tmp_path / "out.jsonl", tasks, "--format", "prodigy", "--limit", 2) == 0
    )
    drawn = [(t["text"], [r["label"] for r in t["relations"]]) for t in srsly.read_jsonl(tasks)]
    assert drawn == [(SUED["text"], ["works_for"]), (JOINED["text"], ["works_for"])]


PEOPLE = ["Maria Okafor", "John Smith", "Anna Berg", "David Chen", "Laura Hill", "Peter Novak"]
LINES = [
    f"{person} {verb} {firm} in 2019."
    for person in PEOPLE
    for verb in ("joined", "sued")
    for firm in ("Microsoft", "Boeing")
]


def test_from_a_schema_and_text_to_triples(tmp_path, capsys, monkeypatch):
    # A smaller encoder stands in for the student's, and the usual one must not be asked for.
    monkeypatch.setattr(configure, "STUDENT_ENCODER", configure.ENCODERS[True, False])
    monkeypatch.setitem(configure.ENCODERS, (True, False), str(tmp_path / "none"))
    (tmp_path / "texts.txt").write_text("\n".join(LINES))
    patterns = {"use": "patterns", "patterns": {"works_for": [PATTERN]}}
    run = tmp_path / "run"
    command = ["train", tmp_path / "texts.txt", run, "--lines", "--steps", 60, "--schema"]
    assert "No pair is labelled as unrelated" in graphre(*command, write_schema(tmp_path, patterns))

    schema = write_schema(tmp_path, patterns | {"complete": True})
    assert "came from another schema" in graphre(*command, schema)
    assert "came from another schema" in graphre(*command, schema, "--resume")
    assert graphre(*command, schema, "--overwrite") == 0
    assert "agreement, not accuracy" in capsys.readouterr().out
    assert json.loads((run / "report.json").read_text())["dev"]["agreement_with"] == ["patterns"]
    nlp = spacy.load(run / "model-best")
    assert nlp.config["vars"]["precision"] == "int8"
    assert strings(nlp("Emma Stone joined Boeing in 2019.")) == {
        ("Emma Stone", "works_for", "Boeing")
    }
    assert strings(nlp("Emma Stone sued Boeing in 2019.")) == set()

    fixed = record(LINES[0], {PEOPLE[0]: "PERSON", "Microsoft": "ORG"}, [], teachers=["x"])
    corrections = write_jsonl(tmp_path / "fixed.jsonl", [fixed])
    assert graphre(*command, schema, "--overwrite", "--corrections", corrections, "--steps", 5) == 0
    assert "Using the labels" in capsys.readouterr().out
    train, dev = (read_docs(nlp, run / "corpus" / f"{part}.spacy") for part in ("train", "dev"))
    versions = [(teachers_of(doc), doc._.triples) for doc in train if doc.text == LINES[0]]
    assert versions == [([], [])] * 4
    assert LINES[0] not in [doc.text for doc in dev]


def test_corrections_are_repeated_and_negatives_are_not(tmp_path):
    nlp, fields = spacy.blank("en"), record("Ana runs Tarn.", {"Ana": "P", "Tarn": "O"}, [])
    data = write_jsonl(tmp_path / "data.jsonl", [fields | {"teachers": ["facts"]}] * 12 + [fields])
    (tmp_path / "none.txt").write_text("It rained.\n")
    docs = read_docs(nlp, data) + read_negatives(nlp, tmp_path / "none.txt")
    assert count_repeats(docs) == [1] * 12 + [4, 1]


def question(nlp, text, head, tail):
    doc = nlp(text)
    ends = [(text.index(name), text.index(name) + len(name)) for name in (head, tail)]
    first, second = (doc.char_span(*end, label="PLACE") for end in ends)
    return Question(first, "lies_in", second, doc[:])


def test_renaming_keeps_the_wording_and_the_direction():
    nlp = spacy.blank("en")
    own = question(nlp, "In Norway, Oslo is large.", "Oslo", "Norway")
    nested = question(nlp, "Lima Region is dry.", "Lima", "Lima Region")
    assert Renamer([own])(own) is None
    rename = Renamer([own, nested, question(nlp, "Pune, Goa", "Pune", "Goa")])
    assert rename(nested) is None
    for text, head, tail in map(rename, [own] * 20):
        assert text == f"In {tail}, {head} is large."
        assert len({head, tail, "Oslo", "Norway"}) == 4


def test_the_teacher_reports_what_the_text_says_and_not_what_it_knows(tmp_path):
    nlp = spacy.blank("en")
    path = tmp_path / "schema.yml"
    path.write_text(
        'relations: {lies_in: {head: PLACE, tail: PLACE, says: "{head} is in {tail}."}}'
    )
    teacher = create_entailment(read_schema(path), nlp)
    questions = [
        question(nlp, "France mourned, and Paris was quiet.", "Paris", "France"),
        question(nlp, "Tarnau is a village in Velosia.", "Tarnau", "Velosia"),
    ]
    known, stated = teacher(questions)
    teacher.n_renamings = 0
    assert known < 0.7 <= min(stated, *teacher(questions))
