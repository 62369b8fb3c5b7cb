"""Figures that compare several series, as a plot. Only `ontour evaluate` imports this, and matplotlib."""

from collections.abc import Sequence
from pathlib import Path

import matplotlib.figure

from recommender.evaluation.figures import Figure, grids

MARKERS = "os^vDP<>X*"


def plot(figures: Sequence[Figure], path: Path) -> None:
    """A panel for each unit: a row for each label, and in it a point and its interval for each series."""
    panels = grids(figures)
    heights = [max(0.085 * len(grid.cells), 0.22 * len(grid.series)) + 0.7 for grid in panels]
    page = matplotlib.figure.Figure(figsize=(8, sum(heights)), layout="constrained")
    for axes, grid in zip(
        page.subplots(len(panels), squeeze=False, height_ratios=heights).flat, panels, strict=True
    ):
        for number, series in enumerate(grid.series):
            points = [figure for figure in grid.cells.values() if figure.series == series]
            offset = 0.8 * ((number + 0.5) / len(grid.series) - 0.5)
            axes.errorbar(
                [point.value for point in points],
                [grid.labels.index(point.label) + offset for point in points],
                xerr=[point.margin for point in points],
                fmt=MARKERS[number % len(MARKERS)],
                markersize=4,
                label=series,
            )
        for row in range(1, len(grid.labels)):
            axes.axhline(row - 0.5, color="0.85", linewidth=0.8)
        axes.set_yticks(range(len(grid.labels)), grid.labels)
        axes.set(xlabel=f"{grid.unit} (95% intervals)", ylim=(len(grid.labels) - 0.5, -0.5))
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize="small")
    page.savefig(path, dpi=110)
