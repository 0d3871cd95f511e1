from collections.abc import Sequence

from wasabi import table


def format_table(header: Sequence[str], rows: Sequence[Sequence[object]], aligns: str = "") -> str:
    """By default the first column is set left, and the others right."""
    sides = tuple(aligns or "l".ljust(len(header), "r"))
    text = table(list(rows), header=header, divider=True, aligns=sides, max_col=100)  # type: ignore[arg-type]
    return "\n".join(line.rstrip() for line in text.rstrip().split("\n"))
