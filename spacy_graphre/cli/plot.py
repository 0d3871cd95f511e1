"""The picture for choosing a threshold."""

import io
from pathlib import Path
from typing import Any

from ..errors import GraphreError
from .score_reports import SETTINGS

_SUFFIXES = (".png", ".svg", ".pdf")


def check_picture_name(path: Path) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise GraphreError(f"Cannot draw {path}: its name must end in {', '.join(_SUFFIXES)}.")


def draw_thresholds(scores: dict[str, Any], path: Path) -> bytes:
    from matplotlib.figure import Figure

    settings = [setting for setting in SETTINGS if setting in scores]
    figure = Figure(figsize=(10, 4.2 * len(settings)), layout="constrained")
    for setting, (curve, lines) in zip(
        settings, figure.subplots(len(settings), 2, squeeze=False), strict=True
    ):
        # Precision means nothing where no triple is reported.
        rows = [row for row in scores[setting]["thresholds"] if row["r"]]
        column = {key: [row[key] for row in rows] for key in ("threshold", "p", "r", "f")}
        curve.plot(column["r"], column["p"])
        for row in (row for row in rows if round(100 * row["threshold"]) % 20 == 10):
            curve.plot(row["r"], row["p"], "o", color="C0")
            curve.annotate(
                row["threshold"], (row["r"], row["p"]), xytext=(5, 3), textcoords="offset points"
            )
        curve.set(
            title=f"{SETTINGS[setting]}, thresholds marked", xlabel="Recall", ylabel="Precision"
        )
        for key, name in (("p", "Precision"), ("r", "Recall"), ("f", "F1")):
            lines.plot(column["threshold"], column[key], label=name)
        lines.set(xlabel="Threshold", xlim=(0, 1), ylim=(0, 1.02))
        lines.legend()
        for axes in (curve, lines):
            axes.grid(alpha=0.3)
    picture = io.BytesIO()
    figure.savefig(picture, format=path.suffix.lower()[1:])
    return picture.getvalue()
