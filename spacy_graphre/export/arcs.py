"""Lays out a document as wrapped lines, with entity tags above the words and arrows above those.

The type is monospaced, so that places are known without a browser, and the result needs no script.
"""

import re
import unicodedata
import zlib
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from .documents import Document, Link
from .markup import fill

CELL, SMALL_CELL = 9.0, 6.7  # The width of a character of text, and of a label.
MARGIN, TEXT_HEIGHT, TAG_HEIGHT, TRACK_HEIGHT = 24, 30, 17, 17


class Tag(NamedTuple):
    left: float
    right: float
    text_left: float
    text_right: float
    level: int
    label: str
    hue: int


class Arc(NamedTuple):
    """The part of an arrow on one line. An end with no tag runs on to another line."""

    start: float
    start_tag: Tag | None
    end: float
    end_tag: Tag | None
    track: int
    label_middle: float
    link: Link
    number: int
    title: str


@dataclass
class Line:
    start: int
    edges: list[float]  # The left of each character, then the right of the last.
    words: list[tuple[float, float, str]]
    tags: list[Tag] = field(default_factory=list)
    arcs: list[Arc] = field(default_factory=list)
    tag_rows: list[list[tuple[float, float]]] = field(default_factory=list)
    tracks: list[list[tuple[float, float]]] = field(default_factory=list)
    baseline: float = 0

    def tag_top(self, level: int) -> float:
        return self.baseline - 15 - TAG_HEIGHT * (level + 1)

    def track_y(self, track: int) -> float:
        return self.tag_top(len(self.tag_rows) - 1) - TRACK_HEIGHT * (track + 1)


def draw(document: Document, columns: int = 90) -> str:
    """Return an <svg> element."""
    lines = _wrap(document.text, columns)
    width = 2 * MARGIN + CELL * columns
    _place_arcs(document, lines, _place_tags(document, lines), width)
    height = 0.0
    for line in lines:
        height += TRACK_HEIGHT * len(line.tracks) + TAG_HEIGHT * len(line.tag_rows)
        height = line.baseline = height + (TEXT_HEIGHT + 8 if line.tracks else TEXT_HEIGHT - 6)
    return fill("arcs.svg", lines=lines, width=width, height=height + 12, small_cell=SMALL_CELL)


def hue(label: str) -> int:
    return zlib.crc32(label.encode()) * 137 % 360


def _cells(character: str) -> int:
    return (
        0
        if unicodedata.combining(character)
        else 1 + (unicodedata.east_asian_width(character) in "WF")
    )


def _wrap(text: str, columns: int) -> list[Line]:
    lines = [Line(0, [MARGIN], [])]
    is_paragraph = False
    for found in re.finditer(rf"\S{{1,{columns // 2}}}|\s+", text):
        piece, line = found[0], lines[-1]
        if piece.isspace():
            line.edges += [line.edges[-1] + CELL] * len(piece)
            is_paragraph = piece.count("\n") > 1
            continue
        widths = [CELL * _cells(character) for character in piece]
        if line.words and (is_paragraph or line.edges[-1] + sum(widths) > MARGIN + CELL * columns):
            lines.append(line := Line(found.start(), [MARGIN], []))
        is_paragraph = False
        line.words.append((line.edges[-1], sum(widths), piece))
        for width in widths:
            line.edges.append(line.edges[-1] + width)
    return lines


def _place_tags(document: Document, lines: list[Line]) -> dict[int, tuple[int, Tag]]:
    """Return the line and the tag at which each entity's arrows end. Inner entities lie lower."""
    starts = [line.start for line in lines]
    anchors: dict[int, tuple[int, Tag]] = {}
    for index, entity in sorted(enumerate(document.entities), key=lambda e: e[1].end - e[1].start):
        first, last = (bisect_right(starts, at) - 1 for at in (entity.start, entity.end - 1))
        for number in range(first, last + 1):
            line = lines[number]
            left = line.edges[max(entity.start - line.start, 0)]
            right = line.edges[min(entity.end - line.start, len(line.edges) - 1)]
            spare = max(SMALL_CELL * len(entity.label) + 6 - (right - left), 0) / 2
            tag_left = max(left - spare, 1)
            tag_right = tag_left + right - left + 2 * spare
            level = _pack(line.tag_rows, tag_left, tag_right)
            line.tags.append(
                Tag(tag_left, tag_right, left, right, level, entity.label, hue(entity.label))
            )
            anchors.setdefault(index, (number, line.tags[-1]))
    return anchors


def _place_arcs(
    document: Document, lines: list[Line], anchors: dict[int, tuple[int, Tag]], width: float
) -> None:
    entities, links = document.entities, document.links
    ports = _spread_ports(document, anchors)
    lengths = [abs(entities[link.head].start - entities[link.tail].start) for link in links]
    for number in sorted(range(len(links)), key=lengths.__getitem__):
        link = links[number]
        (head_line, head), (tail_line, tail) = anchors[link.head], anchors[link.tail]
        start, end = ports[number, 0], ports[number, 1]
        names = [document.text[entities[i].start : entities[i].end] for i in (link.head, link.tail)]
        parts: list[tuple[int, float, Tag | None, float, Tag | None]]
        if head_line == tail_line:
            parts = [(head_line, start, head, end, tail)]
        else:
            out, back = (width - 2, 2.0) if head_line < tail_line else (2.0, width - 2)
            parts = [(head_line, start, head, out, None), (tail_line, back, None, end, tail)]
        for line_number, left, left_tag, right, right_tag in parts:
            line, half = lines[line_number], SMALL_CELL * len(link.label) / 2 + 6
            middle = min(max((left + right) / 2, half), width - half)
            low, high = min(left, right, middle - half), max(left, right, middle + half)
            title = f"{names[0]} → {link.label} → {names[1]} ({link.score:.2f})"
            track = _pack(line.tracks, low, high)
            line.arcs.append(
                Arc(left, left_tag, right, right_tag, track, middle, link, number, title)
            )


def _spread_ports(
    document: Document, anchors: dict[int, tuple[int, Tag]]
) -> dict[tuple[int, int], float]:
    """Give each arrow its own place on a tag, ordered so that short ones nest inside long ones."""
    ends = defaultdict(list)
    for number, link in enumerate(document.links):
        for side, (own, other) in enumerate([(link.head, link.tail), (link.tail, link.head)]):
            distance = document.entities[other].start - document.entities[own].start
            ends[own].append(
                (distance > 0, -distance, -number if distance > 0 else number, number, side)
            )
    ports = {}
    for entity, attached in ends.items():
        tag = anchors[entity][1]
        for rank, (*_, number, side) in enumerate(sorted(attached), 1):
            ports[number, side] = round(
                tag.left + (tag.right - tag.left) * rank / (len(attached) + 1), 1
            )
    return ports


def _pack(rows: list[list[tuple[float, float]]], left: float, right: float) -> int:
    """Put a stretch in the row just above the highest that it would touch."""
    touched = (
        i for i, row in enumerate(rows) if any(left < b + 2 and a < right + 2 for a, b in row)
    )
    level = max(touched, default=-1) + 1
    if level == len(rows):
        rows.append([])
    rows[level].append((left, right))
    return level
