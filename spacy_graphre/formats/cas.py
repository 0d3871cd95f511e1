"""UIMA CAS, which INCEpTION exports: XMI with its TypeSystem.xml, a zip of the two, or JSON."""

import io
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ..errors import GraphreError
from ..records import Record
from .draft import Draft
from .inception import is_syntax, label_feature
from .offsets import Marked
from .source import MAX_FILE_BYTES, Source

TYPE_SYSTEM = "typesystem.xml"


def recognises(source: Source) -> bool:
    if source.path.suffix.lower() == ".zip":
        return True
    return "<xmi:XMI" in source.text[:2000] or source.has_keys("%FEATURE_STRUCTURES")


def read(source: Source) -> Iterator[tuple[str, Record]]:
    try:
        with warnings.catch_warnings(action="ignore"):
            documents = list(_load(source))
    except GraphreError:
        raise
    # cassis lets out whatever its parsers raise.
    except Exception as error:
        raise GraphreError(f"{source.path} is not a whole CAS: {error}. Export it again.") from None
    for where, cas in documents:
        yield _read_cas(cas, Draft(cas.sofa_string or "", where, source.ledger)).finish(
            id=source.path.stem
        )


def _load(source: Source) -> Iterator[tuple[str, Any]]:
    import cassis

    path = source.path
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
                raise GraphreError(f"{path} unpacks to over 1 GiB. Export fewer documents.")
            files = {name: archive.read(name) for name in archive.namelist()}
        documents = {
            f"{path}, {n}": data for n, data in files.items() if n.lower().endswith(".xmi")
        }
        type_systems = [data for n, data in files.items() if n.lower().endswith(TYPE_SYSTEM)]
    elif source.has_keys("%FEATURE_STRUCTURES"):
        yield str(path), cassis.load_cas_from_json(source.text)
        return
    else:
        documents = {str(path): source.text.lstrip().encode()}
        type_systems = [
            p.read_bytes() for p in path.parent.iterdir() if p.name.lower() == TYPE_SYSTEM
        ]
    if not (documents and type_systems):
        raise GraphreError(
            f"{path}: an XMI file needs its TypeSystem.xml beside it, or in the same zip. "
            "Unpack any other zip, and give its folder."
        )
    types = cassis.load_typesystem(io.BytesIO(type_systems[0]))
    for where, data in documents.items():
        yield where, cassis.load_cas_from_xmi(io.BytesIO(data), types)


def _read_cas(cas: Any, draft: Draft) -> Draft:
    layers = defaultdict(list)
    for annotation in cas.select_all_annotations():
        layers[annotation.type.name].append(annotation)
    ends: dict[str, dict[int, Any]] = defaultdict(dict)
    for name, arrows in layers.items():
        if (
            hasattr(arrows[0], "Governor")
            and hasattr(arrows[0], "Dependent")
            and not is_syntax(name)
        ):
            for arrow, label in zip(arrows, _labels(arrows), strict=True):
                head, tail = arrow.Governor, arrow.Dependent
                draft.link(head and head.xmiID, label, tail and tail.xmiID)
                for end in filter(None, (head, tail)):
                    ends[end.type.name][end.xmiID] = end
    # A document with no arrows still has the entities of the layers that arrows could join.
    names = ends or [
        name for name in layers if name.startswith("webanno.") or "NamedEntity" in name
    ]
    for name in names:
        is_token = name.endswith(".Token")
        spans = list(ends[name].values()) if is_token else layers[name]
        for span, label in zip(spans, _labels(spans), strict=True):
            draft.entity(Marked(span.begin, span.end), None if is_token else label, span.xmiID)
    return draft


def _labels(annotations: list[Any]) -> list[str | None]:
    values = {
        feature.name: [annotation.get(feature.name) for annotation in annotations]
        for first in annotations[:1]
        for feature in first.type.all_features
    }
    return values.get(label_feature(values) or "", [None] * len(annotations))
