"""Draws the ratios of the page's tables."""

import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from comparison.records import OURS
from comparison.report import printed_rows, three_digits
from comparison.rows import GROUPS

# Other rows compare vtkm_lite with itself.
PEER = re.compile(r"\((cuBQL|Embree|libigl|nanoflann|PyVista|SciPy|Viskores|VTK|vtk[A-Z]|Warp)")


class Bar(NamedTuple):
    work: str
    ratio: float
    target: float | None
    verdict: str


def factor(text: str) -> float | None:
    return float(text[:-1].replace(",", "")) if text.endswith("×") else None


def bars_of(group: str, section: str) -> Iterator[Bar]:
    for row in printed_rows(section):
        ratio = factor(row.ratio)
        if ratio and PEER.search(row.other) and (row.verdict or group.endswith("-real")):
            yield Bar(row.work, ratio, factor(row.target), row.verdict)


def draw_chart(sections: dict[str, str], path: Path) -> None:
    """A bar for each ratio to a peer, with the GPU's on the left and the CPU's on the right."""
    from matplotlib import rcParams
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch

    rcParams.update({"font.size": 8, "svg.fonttype": "none", "svg.hashsalt": OURS})
    colors = {"met": "#2b7bba", "missed": "#e08a2e", "": "#a9b0b8"}
    panels: dict[str, list[Bar]] = {}
    for group, text in sections.items():
        for bar in bars_of(group, text):
            panels.setdefault(GROUPS[group][0][:3], []).append(bar)
    if not panels:
        return
    most = max(map(len, panels.values()))
    chart = Figure(figsize=(5.2 * len(panels), 1.2 + 0.18 * most), layout="constrained")
    for index, (title, bars) in enumerate(panels.items(), 1):
        axes = chart.add_subplot(1, len(panels), index, xscale="log")
        axes.set_title(f"{title}: times as fast as the best peer")
        for y, bar in enumerate(bars):
            axes.barh(y, bar.ratio - 1, left=1, color=colors.get(bar.verdict, colors["missed"]))
            label_at = max(bar.ratio, bar.target or 1, 1) * 1.1
            axes.text(label_at, y, f"{three_digits(bar.ratio)}×", va="center")
            if bar.target:
                axes.plot(bar.target, y, "k|", markersize=10)
        values = [v for bar in bars for v in (bar.ratio, bar.target or 1, 1)]
        axes.set(xlim=(min(values) / 1.2, max(values) * 2.5), ylim=(most - 0.4, -0.8))
        axes.set_yticks(range(len(bars)), [bar.work for bar in bars])
        powers = range(math.ceil(math.log10(min(values))), int(math.log10(max(values) * 2.5)) + 1)
        axes.set_xticks([10.0**p for p in powers], [f"{10.0**p:g}×" for p in powers])
        axes.tick_params(axis="x", which="minor", labelbottom=False)
        axes.axvline(1, color="black", linewidth=0.6)
        axes.spines[["top", "right"]].set_visible(False)
    keys = [Patch(color=color, label=name or "no target") for name, color in colors.items()]
    target = Line2D([], [], color="black", marker="|", markersize=10, linestyle="", label="target")
    chart.legend(handles=[*keys, target], loc="outside lower center", ncols=4, frameon=False)
    chart.savefig(path, metadata={"Date": None})
