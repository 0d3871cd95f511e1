"""One annotated text in each tool's format. The emoji shifts offsets in all but code points."""

import io
import json
import zipfile

import cassis

TEXT = "🙂 Ana Li runs Tarn"
TRIPLE = ("Ana Li", "PER", "runs", "Tarn", "ORG")
TOKENS = TEXT.split()
ANA, TARN = {"start": 2, "end": 8, "label": "PER"}, {"start": 14, "end": 18, "label": "ORG"}


def prodigy(**changes):
    relation = {"head": 2, "child": 4, "head_span": ANA, "child_span": TARN, "label": "runs"}
    return {
        "text": TEXT,
        "spans": [ANA, TARN],
        "relations": [relation],
        "answer": "accept",
    } | changes


def label_studio(shift=0, cancelled=False, **arrow):
    regions = [
        {"id": name, "type": "labels"}
        | {
            "value": {
                "start": s["start"] + shift,
                "end": s["end"] + shift,
                "text": name,
                "labels": [s["label"]],
            }
        }
        for name, s in (("Ana Li", ANA), ("Tarn", TARN))
    ]
    link = {"type": "relation", "from_id": "Ana Li", "to_id": "Tarn", "labels": ["runs"]} | arrow
    annotation = {"result": [link, *regions], "was_cancelled": cancelled}
    data = {"title": "A longer field than the one labelled", "body": TEXT}
    return {"id": 1, "data": data, "annotations": [annotation]}


def doccano(shift=1):
    entities = [
        {
            "id": i,
            "start_offset": s["start"] + shift,
            "end_offset": s["end"] + shift,
            "label": s["label"],
        }
        for i, s in enumerate([ANA, TARN])
    ]
    relations = [{"from_id": 0, "to_id": 1, "type": "runs"}]
    return {"text": TEXT, "entities": entities, "relations": relations}


def cas():
    types = cassis.TypeSystem()
    span, arrow = (
        types.create_type("webanno.custom.Thing"),
        types.create_type("webanno.custom.Link"),
    )
    types.create_feature(span, "kind", "uima.cas.String")
    for name, kind in (("comment", "uima.cas.String"), ("label", "uima.cas.String")):
        types.create_feature(arrow, name, kind)
    for name in ("Governor", "Dependent"):
        types.create_feature(arrow, name, span)
    document = cassis.Cas(types, sofa_string=TEXT)
    head, tail = (span(begin=s["start"], end=s["end"], kind=s["label"]) for s in (ANA, TARN))
    link = arrow(begin=14, end=18, Governor=head, Dependent=tail, label="runs", comment="sure")
    document.add_all([head, tail, link])
    return document


def cas_zip():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("a.xmi", cas().to_xmi())
        archive.writestr("TypeSystem.xml", cas().typesystem.to_xml())
    return buffer.getvalue()


UBIAI = {
    "document": TEXT,
    "tokens": [
        {"text": "Ana Li", "start": 2, "end": 8, "token_start": 1, "entityLabel": "PER"},
        {"text": "Tarn", "start": 14, "end": 18, "token_start": 4, "entityLabel": "ORG"},
    ],
    "relations": [{"head": 1, "child": 4, "relationLabel": "runs"}],
}
DOCRED = {
    "sents": [TOKENS[:3], TOKENS[3:]],
    "vertexSet": [
        [{"sent_id": 1, "pos": [1, 2], "type": "ORG"}],
        [{"sent_id": 0, "pos": [1, 3], "type": "PER"}],
    ],
    "labels": [{"h": 1, "r": "runs", "t": 0}],
}
DYGIE = {
    "sentences": [TOKENS[:1], TOKENS[1:]],
    "ner": [[], [[1, 2, "PER"], [4, 4, "ORG"]]],
    "relations": [[], [[1, 2, 4, 4, "runs"]]],
}
BRAT = "T1\tPER 2 8\tAna Li\nR1\truns Arg1:T1 Arg2:T2\t\nT2\tORG 14 18\tTarn\n#1\tNote T1\tx\n"
WEBANNO = f"""#FORMAT=WebAnno TSV 3.3
#T_SP=de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity|identifier|value
#T_RL=webanno.custom.Link|sure|kind|BT_de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity


#Text={TEXT}
1-1\t0-2\t🙂\t_\t_\t_\t_\t_\t
1-2\t3-6\tAna\t*[1]\tPER[1]\t_\t_\t_\t
1-3\t7-9\tLi\t*[1]\tPER[1]\t_\t_\t_\t
1-4\t10-14\truns\t_\t_\t_\t_\t_\t
1-5\t15-19\tTarn\t*\tORG\ttrue\truns\t1-2[1_0]\t
"""
PUBTATOR = """7|t|🙂 Ana Li
7|a|runs Tarn
7\t2\t8\tAna Li\tPER\tP1|P2
7\t14\t18\tTarn\tORG\tO1
7\truns\tP2\tO1
"""
# In bytes, as the standard has it.
BIOC_XML = f"""<?xml version="1.0" encoding="UTF-8"?>
<collection><source/><date/><key/><document><id>7</id>
<passage><offset>100</offset><text>{TEXT}</text>
<annotation id="0"><infon key="type">PER</infon><infon key="MESH">P1</infon>
<location offset="105" length="6"/><text>Ana Li</text></annotation>
<annotation id="1"><infon key="type">ORG</infon><infon key="MESH">O1</infon>
<location offset="117" length="4"/><text>Tarn</text></annotation></passage>
<relation id="R0"><infon key="relation">runs</infon><infon key="Person">P1</infon>
<infon key="Firm">O1</infon></relation></document></collection>
"""
_ANNOTATIONS = [
    {"id": name, "infons": {"type": s["label"]}, "text": name}
    | {"locations": [{"offset": s["start"], "length": len(name)}]}
    for name, s in (("Ana Li", ANA), ("Tarn", TARN))
]
_NODES = [{"refid": "Tarn", "role": "Arg2"}, {"refid": "Ana Li", "role": "Arg1"}]
_PASSAGE = {"offset": 0, "infons": {}, "text": TEXT, "sentences": [], "annotations": _ANNOTATIONS}
_PASSAGE["relations"] = [{"id": "R0", "infons": {"type": "runs"}, "nodes": _NODES}]
BIOC_JSON = dict.fromkeys(["source", "date", "key"], "") | {
    "infons": {},
    "documents": [{"id": "7", "infons": {}, "passages": [_PASSAGE], "relations": []}],
}
CSV = f"text,head,head_type,label,tail,tail_type\n{TEXT},Ana Li,PER,runs,Tarn,ORG\n"

# Each is a folder's files, the one with the annotations first.
SAMPLES = {
    "prodigy": {"a.jsonl": json.dumps(prodigy())},
    "label-studio": {"a.json": json.dumps([label_studio()], indent=1)},
    "label-studio-utf16": {"a.json": json.dumps([label_studio(shift=1)])},
    "label-studio-floats": {"a.json": json.dumps([label_studio(shift=0.0)])},
    "doccano": {"a.jsonl": json.dumps(doccano())},
    "doccano-imported": {"a.jsonl": json.dumps(doccano(shift=0))},
    "ubiai": {"a.txt": json.dumps([UBIAI])},
    "docred": {"a.json": json.dumps([DOCRED])},
    "dygie": {"a.json": json.dumps(DYGIE)},
    "brat": {"a.ann": BRAT, "a.txt": TEXT},
    "webanno": {"a.tsv": WEBANNO},
    "cas-json": {"a.json": cas().to_json()},
    "cas-xmi": {"a.xmi": cas().to_xmi(), "TypeSystem.xml": cas().typesystem.to_xml()},
    "pubtator": {"a.txt": PUBTATOR},
    "pubtator-padded": {"a.txt": PUBTATOR.replace("\n", "  \n")},
    "bioc-xml": {"a.xml": BIOC_XML},
    "bioc-json": {"a.json": json.dumps(BIOC_JSON)},
    "csv": {"a.csv": CSV},
    "excel": {
        "a.csv": "sep=;\nMy labels;;\n\n" + CSV.replace(",", ";").replace("label", " Relation")
    },
    "tsv": {"a.tsv": CSV.replace(",", "\t").replace("head", "Subject").replace("PER", " PER ")},
}
