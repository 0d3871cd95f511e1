"""The graph, each of its files as a real consumer reads it, and the page in a browser."""

import csv
import json
import shutil
from urllib.parse import unquote

import networkx
import pandas
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from playwright.sync_api import sync_playwright
from spacy.tokens import Span
from support import RECORDS, TEXTS, graphre, record, write_jsonl

from spacy_graphre import build_graph, export_triples, render

ODD = '=SUM(A1) <b>"é"</b>'
ODD_LABEL = "</script><i>+r"
DOCS = [
    record(
        "Rain fell. Ana Li runs Tarn. It grew.",
        {"Ana Li": "P", "Tarn": "O"},
        [("Ana Li", "runs", "Tarn")],
        id="a",
    ),
    record(
        "ANA\nLI runs Tarn", {"ANA\nLI": "P", "Tarn": "O"}, [("ANA\nLI", "runs", "Tarn")], id="b"
    ),
    record(f"{ODD} and Tarn\x07", {ODD: "<u>", "Tarn": "O"}, [(ODD, ODD_LABEL, "Tarn")], id="<b>"),
]
for document, score in zip(DOCS, (0.6, 0.9, 0.3), strict=True):
    document["triples"][0]["score"] = score
EDGES = {("Ana Li", "runs", "Tarn", 2, 0.9), (ODD, ODD_LABEL, "Tarn", 1, 0.3)}
KEYS = ["head", "label", "tail", "count", "score"]


def exported(tmp_path, name, *options):
    source = write_jsonl(tmp_path / "in.jsonl", [*DOCS, {"extraction_error": "x"}])
    assert graphre("export", source, tmp_path / name, *options) == 0
    return tmp_path / name


def from_table(table):
    return set(table[KEYS].itertuples(index=False, name=None))


def from_networkx(graph):
    names = graph.nodes.data("name")
    return {
        (names[h], d["label"], names[t], d["count"], d["score"]) for h, t, d in graph.edges.data()
    }


def test_mentions_merge_and_edges_keep_their_evidence():
    graph = build_graph(DOCS)
    assert from_table(graph.to_pandas()) == from_networkx(graph.to_networkx()) == EDGES
    assert next(graph.edges).evidence[0] == ("a", 11, 17, 23, 27, 0.6, "Ana Li runs Tarn.")


def test_what_merges_and_what_does_not(tmp_path):
    def says(name, kind="P", **entity):
        made = record(f"{name} likes Tarn", {name: kind, "Tarn": "O"}, [(name, "likes", "Tarn")])
        made["entities"][0] |= entity
        return made

    def count(*records, **options):
        return len(build_graph(records, **options).nodes) - 1

    assert (
        count(says("He"), says("he"))
        == count(says("Er", pronoun=True), says("Er", pronoun=True))
        == 2
    )
    assert count(says("US"), says("US")) == 1
    assert count(says("Paris"), says("Paris", "O")) == 2
    assert count(says("Li", kb_id="1"), says("Li", kb_id="2")) == 2
    assert count(says("Li"), says("Ana", kb_id="1"), aliases={"LI": "1"}) == 1
    assert build_graph([says("She", kb_id="1"), says("Ana", kb_id="1")]).nodes[0].name == "Ana"
    (tmp_path / "aliases.csv").write_text("Alias;KB ID\nana li;Q1\n")
    table = pandas.read_csv(exported(tmp_path, "g.csv", "--aliases", tmp_path / "aliases.csv"))
    assert table["head_kb_id"][0] == "Q1"


def test_docs_take_ids_from_a_linker_or_an_extension(joint, tmp_path, request):
    Span.set_extension("code", getter=lambda span: {"Velo": "V"}.get(span.text))
    # spaCy sends every extension to its worker processes, and a lambda does not pickle.
    request.addfinalizer(lambda: Span.remove_extension("code"))
    doc = joint(TEXTS[2])
    doc.ents = [Span(doc, 0, 1, "COMPANY", kb_id="T")]
    export_triples([doc], tmp_path / "g.parquet", kb_attribute="code")
    table = pandas.read_parquet(tmp_path / "g.parquet")
    assert (table["head_kb_id"][0], table["tail_kb_id"][0]) == ("V", "T")


def test_csv_holds_no_formula(tmp_path):
    table = pandas.read_csv(exported(tmp_path, "g.csv"))
    assert from_table(table) == {("'" * (h == ODD) + h, *rest) for h, *rest in EDGES}
    assert [item["document"] for item in json.loads(table["evidence"][0])] == ["a", "b"]


def test_parquet(tmp_path):
    table = pandas.read_parquet(exported(tmp_path, "g.parquet"))
    assert from_table(table) == EDGES
    assert table["evidence"][0][1]["sentence"] == DOCS[1]["text"]


def test_graphml(tmp_path):
    assert from_networkx(networkx.read_graphml(exported(tmp_path, "g.graphml"))) == EDGES


def test_turtle(tmp_path):
    query = """SELECT ?head ?p ?tail ?count ?score { ?s ?p ?o . ?s rdfs:label ?head .
        ?o rdfs:label ?tail . [] rdf:subject ?s ; rdf:predicate ?p ; rdf:object ?o ;
        <urn:graphre:count> ?count ; <urn:graphre:score> ?score }"""
    rows = rdflib.Graph().parse(exported(tmp_path, "g.ttl")).query(query)
    assert {
        (str(head), unquote(p.rpartition(":")[2]), str(tail), int(count), float(score))
        for head, p, tail, count, score in rows
    } == EDGES


def test_neo4j_files(tmp_path):
    folder = exported(tmp_path, "g.neo4j")
    nodes, edges = (
        list(csv.DictReader((folder / name).read_text(encoding="utf-8").splitlines()))
        for name in ("nodes.csv", "relationships.csv")
    )
    names = {node[":ID"]: node["name"] for node in nodes}
    assert {
        (
            names[e[":START_ID"]],
            e[":TYPE"],
            names[e[":END_ID"]],
            int(e["count:int"]),
            float(e["score:double"]),
        )
        for e in edges
    } == EDGES


def test_bad_exports_leave_nothing(tmp_path):
    texts = write_jsonl(tmp_path / "a.jsonl", [{"text": "a"}])
    assert "graphre extract" in graphre("export", texts, tmp_path / "g.csv")
    assert "graphml" in graphre("export", texts, tmp_path / "g.xlsx")
    long = write_jsonl(tmp_path / "a.jsonl", [{"text": "a " * 400_000, "triples": []}] * 3)
    assert "A page holds" in graphre("export", long, tmp_path / "g.html")
    assert [path.name for path in tmp_path.iterdir()] == ["a.jsonl"]


@given(st.text("ab <&\n\t漢é\u0301\x00", min_size=1, max_size=150), st.data())
def test_any_text_is_drawn_whole_and_as_text(text, data):
    solid = [i for i, character in enumerate(text) if not character.isspace()] or [None]
    pairs = data.draw(st.lists(st.tuples(*[st.sampled_from(solid)] * 2), max_size=4))
    entities = [{"start": min(p), "end": max(p) + 1} for p in pairs if None not in p]
    triples = [{"head": i, "label": "<r>", "tail": 0} for i in range(len(entities))]
    drawn = etree.fromstring(
        render({"text": text, "entities": entities, "triples": triples}, columns=20)
    )
    words = "".join(drawn.xpath("//*[@textLength]/text()"))
    assert words == "".join(text.split()).replace("\x00", "\ufffd")
    assert len(set(drawn.xpath("//@data-link"))) == len(triples)


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")
def test_the_page_in_a_browser(tmp_path):
    export_triples([*DOCS, *RECORDS], tmp_path / "g.html")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        errors, requests = [], []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "g.html").as_uri())
        edges, articles = (
            page.locator("#graph [data-edge]:not(.off)"),
            page.locator("article:not(.off)"),
        )
        assert (edges.count(), articles.count()) == (8, 7)

        page.select_option("#label", ODD_LABEL)
        assert (edges.count(), articles.count()) == (1, 1)
        edges.locator("text").click()
        assert f"{ODD} and Tarn" in page.inner_text("#evidence")
        assert page.locator("main b, main i, main u").count() == 0
        page.click("#evidence a")
        assert page.locator(":target g.chosen").count() == 1

        page.select_option("#label", "")
        page.fill("#score", "0.95")
        assert edges.count() == 6
        assert (errors, len(requests)) == ([], 1)
