"""The rows of a CSV or TSV file, as spreadsheets save it."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Mapping
from itertools import islice

from ..errors import GraphreError
from ..records import MAX_TEXT_LENGTH
from .source import Source

MAX_TITLE_ROWS = 20

Names = Mapping[str, Collection[str]]  # Each column's accepted headings.


def find_header(source: Source, names: Names, required: Collection[str]) -> tuple[str, int] | None:
    """Return the separator under which some early row has the required headings, and that row."""
    for separator in ",\t;|":
        lines = (line[:2000] for line in islice(io.StringIO(source.text), MAX_TITLE_ROWS))
        for number, line in enumerate(lines):
            if set(required) <= set(_columns(next(csv.reader([line], delimiter=separator)), names)):
                return separator, number
    return None


def read_rows(
    source: Source, names: Names, required: Collection[str]
) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield each row that is not blank. Columns with other headings keep those."""
    header = find_header(source, names, required)
    if header is None:
        raise GraphreError(
            f"{source.path} has no row of headings with {', '.join(required)}. Add one at the top."
        )
    separator, n_titles = header
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_TEXT_LENGTH))
    lines = islice(io.StringIO(source.text), n_titles, None)
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    headings = next(rows)
    columns = _columns(headings, names)
    if repeated := [name for name in names if columns.count(name) > 1]:
        raise GraphreError(f"{source.path} has two columns for {repeated[0]!r}. Rename one.")
    line = n_titles + 2
    for row in rows:
        where, cells = f"{source.path}, line {line}", [cell.strip() for cell in row]
        line = n_titles + rows.line_num + 1
        if any(cells[len(columns) :]):
            raise GraphreError(
                f"{where} has more cells than there are headings. Put quotes round any cell that "
                f"holds {separator!r}."
            )
        if any(cells) and _columns(row, names) != columns:
            yield where, dict(zip(columns, cells, strict=False))


def _columns(headings: list[str], names: Names) -> list[str]:
    by_heading = {heading: name for name, accepted in names.items() for heading in accepted}
    return [by_heading.get(re.sub(r"[\W_]", "", h).lower(), h.strip()) for h in headings]
