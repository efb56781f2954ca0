"""Turns results into Markdown tables and a chart."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from comparison.records import OURS, Record, Results
from comparison.rows import GROUPS, Row

BEGIN, END = "<!-- compare.py writes from here -->", "<!-- to here -->"
UNITS = {"B/item": "bytes a cell"}


def three_digits(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def figure(record: Record | None) -> str:
    if record is None:
        return "-"
    if record.unit == "ms" and record.value < 0.1:
        return f"{three_digits(record.value * 1000)} µs"
    return f"{three_digits(record.value)} {UNITS.get(record.unit, record.unit)}"


def table_line(row: Row) -> str:
    other = figure(row.other)
    if row.other:
        locator = "" if row.other.locator in ("-", "auto") else f" {row.other.locator}"
        hinted = ", hinted" if row.other.measure.endswith("-hinted") else ""
        other += f" ({row.against or row.other.contender + locator + hinted})"
    ratio = f"{three_digits(row.ratio)}×" if row.ratio else "-"
    target = f"{row.target:g}×" if row.target else ""
    if row.goal and row.ours:
        target = figure(replace(row.ours, value=row.goal))
    verdict = row.verdict if row.verdict in ("met", "") else f"**{row.verdict}**"
    return f"| {row.work} | {figure(row.ours)} | {other} | {ratio} | {target} | {verdict} |"


def mistakes(results: Results) -> Iterator[str]:
    """Each contender's worst measure, among those that have any mistake."""
    for contender in dict.fromkeys(r.contender for r in results.records):
        checked = [r for r in results.records if r.contender == contender and r.count("checked")]
        faulty = [r for r in checked if r.count("wrong") + r.count("missed")]
        if faulty:
            r = max(
                faulty, key=lambda r: (r.count("wrong") + r.count("missed")) / r.count("checked")
            )
            yield (
                f"{contender} has mistakes in {len(faulty)} of {len(checked)} measures, at worst "
                f"{r.count('wrong'):,} wrong and {r.count('missed'):,} missed of "
                f"{r.count('checked'):,} (`{r.case} {r.locator} {r.measure}`)."
            )


def rows_of(group: str, results: Results) -> list[Row]:
    return list(GROUPS[group][1](results))


def tables(groups: dict[str, Results], only_compared: bool = False) -> str:
    """`only_compared` leaves out the rows that have neither a target nor a second figure."""
    tally = Counter(row.verdict for g, results in groups.items() for row in rows_of(g, results))
    del tally[""]
    lines = [f"Targets: {', '.join(f'{n} {verdict}' for verdict, n in tally.most_common())}."]
    for group, results in groups.items():
        order = sorted(results.remarks, key=lambda name: (name != "machine", name != OURS))
        remarks = "; ".join(remark for name in order for remark in results.remarks[name])
        lines += ["", f"### {GROUPS[group][0]}", "", f"`{group}`: {remarks}.", ""]
        lines += [
            f"| Work | {OURS} | Compared with | Ratio | Target | |",
            "|---|--:|--:|--:|--:|---|",
        ]
        rows = rows_of(group, results)
        lines += [table_line(row) for row in rows if row.other or row.verdict or not only_compared]
        if notes := [*mistakes(results), *(f"**{text}.**" for text in results.problems())]:
            lines += ["", *notes]
    return "\n".join(lines) + "\n"


def write_page(page: Path, text: str) -> None:
    before, begin, rest = page.read_text(encoding="utf-8").partition(BEGIN)
    _, end, after = rest.partition(END)
    if not end:
        raise SystemExit(f"{page} lacks the lines {BEGIN} and {END}")
    page.write_text(f"{before}{begin}\n\n{text}\n{end}{after}", encoding="utf-8")


def draw_chart(groups: dict[str, Results], path: Path) -> None:
    """A bar for each ratio to a peer, with the GPU's on the left and the CPU's on the right."""
    from matplotlib import rcParams
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch

    rcParams.update({"font.size": 8, "svg.fonttype": "none", "svg.hashsalt": OURS})
    colors = {"met": "#2b7bba", "missed": "#e08a2e", "": "#a9b0b8"}
    panels: dict[str, list[tuple[Row, float]]] = {}
    for group, results in groups.items():
        for row in rows_of(group, results):
            to_peer = row.other and row.other.contender not in (OURS, "one thread", "the CPU")
            if to_peer and row.ratio and (row.verdict or group.endswith("-real")):
                panels.setdefault(GROUPS[group][0][:3], []).append((row, row.ratio))
    if not panels:
        return
    most = max(map(len, panels.values()))
    chart = Figure(figsize=(5.2 * len(panels), 1.2 + 0.18 * most), layout="constrained")
    for index, (title, bars) in enumerate(panels.items(), 1):
        axes = chart.add_subplot(1, len(panels), index, xscale="log")
        axes.set_title(f"{title}: times as fast as the best peer")
        for y, (row, ratio) in enumerate(bars):
            axes.barh(y, ratio - 1, left=1, color=colors.get(row.verdict, colors["missed"]))
            label_at = max(ratio, row.target or 1, 1) * 1.1
            axes.text(label_at, y, f"{three_digits(ratio)}×", va="center")
            if row.target:
                axes.plot(row.target, y, "k|", markersize=10)
        values = [v for row, ratio in bars for v in (ratio, row.target or 1, 1)]
        axes.set(xlim=(min(values) / 1.2, max(values) * 2.5), ylim=(most - 0.4, -0.8))
        axes.set_yticks(range(len(bars)), [row.work for row, _ in bars])
        powers = range(math.ceil(math.log10(min(values))), int(math.log10(max(values) * 2.5)) + 1)
        axes.set_xticks([10.0**p for p in powers], [f"{10.0**p:g}×" for p in powers])
        axes.tick_params(axis="x", which="minor", labelbottom=False)
        axes.axvline(1, color="black", linewidth=0.6)
        axes.spines[["top", "right"]].set_visible(False)
    keys = [Patch(color=color, label=name or "no target") for name, color in colors.items()]
    target = Line2D([], [], color="black", marker="|", markersize=10, linestyle="", label="target")
    chart.legend(handles=[*keys, target], loc="outside lower center", ncols=4, frameon=False)
    chart.savefig(path, metadata={"Date": None})
