"""Exports of annotation tools."""

import contextlib
import json

import pytest
import samples
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import SAMPLES, TEXT, TRIPLE
from spacy.tokens import DocBin, Span
from support import DATA, RECORDS, expected, graphre, needs_data, strings, write_jsonl

from spacy_graphre import GraphreError
from spacy_graphre.alignment import doc_to_record
from spacy_graphre.formats import read_docs
from spacy_graphre.formats.ledger import Ledger
from spacy_graphre.gold import read_gold
from spacy_graphre.workflows.loading import guess_language

NLP = spacy.blank("en")


def read(folder, files=None):
    for name, content in (files or {}).items():
        text = content if isinstance(content, str | bytes) else json.dumps(content)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    ledger = Ledger()
    return read_docs(NLP, folder, ledger=ledger, max_loss=1), ledger


def typed(doc):
    return [(h.text, h.label_, label, t.text, t.label_) for h, label, t, _ in doc._.triples]


@pytest.mark.parametrize("windows", [False, True])
@pytest.mark.parametrize("name", SAMPLES)
def test_each_format_is_recognised_and_read(name, windows, tmp_path):
    files = SAMPLES[name]
    if windows:
        files = {n: text.replace("\n", "\r\n").encode("utf-8-sig") for n, text in files.items()}
    (doc,), ledger = read(tmp_path, files)
    assert (doc.text, typed(doc)) == (TEXT, [TRIPLE])
    assert (ledger.n_entities, ledger.n_relations, ledger.notes) == (2, 1, [])


def test_zipped_cas(tmp_path):
    assert typed(read(tmp_path, {"a.zip": samples.cas_zip()})[0][0]) == [TRIPLE]


@settings(max_examples=25)
@pytest.mark.parametrize("name", SAMPLES)
@given(data=st.data())
def test_damage_gives_a_result_or_a_clear_error(name, tmp_path, data):
    file, content = next(iter(SAMPLES[name].items()))
    start = data.draw(st.integers(0, len(content)))
    patch = data.draw(st.sampled_from(["", "-", "99", '"', "\t", "\n", "[", "|", "_", "\\", "²"]))
    end = start + data.draw(st.sampled_from([0, 1, 3, 12, len(content)]))
    with contextlib.suppress(GraphreError):
        docs, ledger = read(
            tmp_path, SAMPLES[name] | {file: content[:start] + patch + content[end:]}
        )
        assert sum(len(doc._.triples) for doc in docs) == ledger.n_triples


def test_label_studio_arrows(tmp_path):
    tasks = [
        samples.label_studio(direction="left"),
        samples.label_studio(direction="bi"),
        samples.label_studio(labels=["runs", "owns"]),
        samples.label_studio(labels=[]),
        samples.label_studio(to_id="gone"),
        samples.label_studio(cancelled=True),
        {"data": {"text": TEXT}, "annotations": [], "predictions": [{"result": []}]},
    ]
    docs, ledger = read(tmp_path, {"a.json": tasks})
    forward, back = ("Ana Li", "runs", "Tarn"), ("Tarn", "runs", "Ana Li")
    owns = ("Ana Li", "owns", "Tarn")
    assert list(map(strings, docs)) == [{back}, {forward, back}, {forward, owns}, set(), set()]
    assert [line.partition("a.json, ")[2] for line in ledger.lost] == [
        "record 4, relation 1: it has no label",
        "record 5, relation 1: it points at 'gone', which is no entity here",
    ]
    assert len(ledger.notes) == 2


def test_prodigy_answers_bare_tokens_and_no_rel(tmp_path):
    (relation,) = samples.prodigy()["relations"]
    bare = relation | {"child_span": {"start": 9, "end": 13, "label": None}}
    tasks = [
        samples.prodigy(answer="reject"),
        samples.prodigy(relations=[bare, relation | {"label": "No-rel"}, bare]),
    ]
    (doc,), ledger = read(tmp_path, {"a.jsonl": tasks})
    assert typed(doc) == [("Ana Li", "PER", "runs", "runs", "ENTITY")]
    assert (ledger.n_unrelated, len(ledger.repeated), ledger.lost) == (1, 1, [])


def test_an_id_that_names_two_spans_is_not_guessed_at(tmp_path):
    example = samples.doccano()
    example["entities"].append({"id": 0, "start_offset": 10, "end_offset": 14, "label": "X"})
    assert "several different spans" in read(tmp_path, {"a.jsonl": example})[1].lost[0]


def test_brat_events_fragments_equivalence_and_references(tmp_path):
    lines = [
        "T1\tPER 0 3;8 10\tAna Li",
        "T2\tAct 11 15\truns",
        "T3\tORG 16 20\tTarn",
        "E1\tAct:T2 Agent:T1",
        "R1\tof Arg2:T3 Arg1:E1",
        "*\tSame T1 T3",
        "A1\tNegated E1",
        "N1\tReference T3 Wikidata:Q1\tTarn",
    ]
    files = {"a.ann": "\n".join(lines), "a.txt": "Ana and Li runs Tarn", "b.ann": "", "b.txt": "x"}
    (doc,), _ = read(tmp_path, files | {"README.txt": "About"})
    same = {("Ana and Li", "Same", "Tarn"), ("Tarn", "Same", "Ana and Li")}
    assert strings(doc) == same | {("runs", "of", "Tarn")}
    assert doc.ents[-1].kb_id_ == "Wikidata:Q1"


@pytest.mark.parametrize(
    ("text", "start"), [("a\r\nb\r\nAna Li", 6), ("a\r\nb\r\nAna Li", 4), ("\ufeffAna Li", 1)]
)
def test_brat_line_ends_and_byte_order_mark(text, start, tmp_path):
    lines = (
        f"T1\tA {start} {start + 3}\tAna\nT2\tB {start + 4} {start + 6}\tLi\nR1\tr Arg1:T1 Arg2:T2"
    )
    assert strings(read(tmp_path, {"a.ann": lines, "a.txt": text})[0][0]) == {("Ana", "r", "Li")}


def test_offsets_that_miss_their_quote_lose_the_relation_and_fail(tmp_path):
    read(tmp_path, {"a.ann": samples.BRAT, "a.txt": "So, " + TEXT})
    error = graphre("convert", tmp_path, tmp_path.parent / "never.spacy")
    assert "1 of 1 relations" in error and "a.ann, line 2" in error and "not 'Ana Li'" in error
    assert not (tmp_path.parent / "never.spacy").exists()


def test_spreadsheet_rows(tmp_path):
    rows = [
        "text,head,label,tail",
        '"Bo, not Al, met Cy; Al met Di",al,met,Di',
        ",Bo,met,Cy",
        ",Bo,no_relation,Di",
        "Nothing here,,,",
        "Ed sat,Ed,met,Flo",
    ]
    docs, ledger = read(tmp_path, {"a.csv": "\n".join(rows)})
    assert [(t.head.start_char, t.tail.text) for t in docs[0]._.triples] == [(0, "Cy"), (20, "Di")]
    assert (docs[1].text, docs[1]._.triples, ledger.n_unrelated) == ("Nothing here", [], 1)
    assert ledger.lost[0].endswith("line 6: 'Flo' is not in the row's text")
    with pytest.raises(GraphreError, match="line 2 has more cells"):
        read(tmp_path, {"a.csv": rows[0] + "\nBo, Al met,Bo,met,Al"})


def test_docs_of_the_tutorial(tmp_path):
    doc = NLP(TEXT)
    doc.ents = [Span(doc, 1, 3, "PER"), Span(doc, 4, 5, "ORG")]
    rel = {(1, 4): {"runs": 1.0, "owns": 0.0}, (4, 1): {"runs": 0.0}}
    doc.user_data["._.", "rel", None, None] = rel
    files = {"a.spacy": DocBin(docs=[doc], store_user_data=True).to_bytes()}
    assert typed(read(tmp_path, files)[0][0]) == [TRIPLE]


def test_xml_cannot_read_other_files(tmp_path):
    (tmp_path / "secret").write_text("hidden")
    entity = f'<!DOCTYPE c [<!ENTITY x SYSTEM "{(tmp_path / "secret").as_uri()}">]>\n<collection>'
    xml = samples.BIOC_XML.replace("<collection>", entity).replace("Tarn</text>", "&x;</text>", 1)
    with pytest.raises(GraphreError, match="not whole BioC"):
        read(tmp_path, {"a.xml": xml})


@pytest.mark.parametrize("tool", ["label-studio", "prodigy", "brat"])
def test_pre_annotations_come_back_least_certain_first(tool, tmp_path):
    records = json.loads(json.dumps(RECORDS))
    records[1]["text"] = records[1]["text"].replace("of Oslo", "of\nOslo") + "\r\n<b>🙂"
    for record, score in zip(records, (0.99, 0.9, 0.55), strict=False):
        record["triples"][0]["score"] = score
    source, target = write_jsonl(tmp_path / "a.jsonl", records), tmp_path / "out"
    assert graphre("export", source, target, "--format", tool) == 0
    back = [doc_to_record(doc).to_json() for doc in read_docs(NLP, target)]
    wanted = [records[i] for i in (2, 1, 0, 3)]
    assert [(r["text"], expected(r)) for r in back] == [(r["text"], expected(r)) for r in wanted]
    assert graphre("export", source, target, "--format", tool).endswith("pass --overwrite.")


@needs_data
@pytest.mark.parametrize(
    ("path", "count"),
    [
        ("prodigy", lambda text: text.count('"child_span"')),
        ("ubiai", lambda text: text.count('"relationLabel"')),
        ("doccano", lambda text: text.count('"from_id"')),
        ("pubtator", lambda text: text.count("\tCID\t")),
        ("label_studio", lambda text: text.count('"from_id"') + 1),  # One arrow has two labels.
        ("brat", lambda text: text.count("Arg2:")),
        (
            "scierc/dygie",
            lambda text: sum(
                len(s) for line in text.splitlines() for s in json.loads(line)["relations"]
            ),
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_real_exports_balance(path, count):
    files = [file for file in (DATA / path).rglob("*") if file.is_file()]
    _, ledger = read(DATA / path)
    # One file names a concept that has no mention, and one draws an arrow from a lone space.
    assert len(ledger.lost) == (path in ("pubtator", "label_studio"))
    assert ledger.n_relations == count("".join(file.read_text() for file in files))


@needs_data
def test_inceptions_reference_files():
    def triples(name):
        docs = read_docs(NLP, DATA / "inception" / f"test{name}.tsv")
        return strings(docs[0]), [entity.text for entity in docs[0].ents]

    assert triples("SentenceWithEmoji") == (set(), ["😊"])
    assert triples("SingleTokenRelationWithFeatureValue")[0] == {("This", "nsubj", ".")}
    stacked = triples("StackedNonMultiTokenRelationWithMultipleFeatureValues")[0]
    assert stacked == {("This is", "nsubj", "a test"), ("This is", "obj", "a test")}


@needs_data
def test_concepts_and_languages_in_real_files():
    (first, *docs), _ = read(DATA / "pubtator")
    (bag,) = read_gold(first).bags
    assert len(first._.triples) == 1 and len(bag.tails) > 3
    assert guess_language(doc.text for doc in docs) == "en"
    assert guess_language(doc.text for doc in read(DATA / "brat" / "nerel_ru")[0]) == "ru"
