"""Turns results into Markdown tables, and reads their rows back."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from comparison.records import OURS, Record, Results
from comparison.rows import GROUPS, Row

UNITS = {"B/item": "bytes a cell"}
HEADER = [f"| Work | {OURS} | Compared with | Ratio | Target | |", "|---|--:|--:|--:|--:|---|"]


class PrintedRow(NamedTuple):
    work: str
    ours: str
    other: str
    ratio: str
    target: str
    verdict: str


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


def section(group: str, results: Results, only_compared: bool = False) -> str:
    """`only_compared` leaves out the rows that have neither a target nor a second figure."""
    title, rows = GROUPS[group]
    order = sorted(results.remarks, key=lambda name: (name != "machine", name != OURS))
    remarks = "; ".join(remark for name in order for remark in results.remarks[name])
    lines = [f"### {title}", "", f"`{group}`: {remarks}.", "", *HEADER]
    lines += [table_line(r) for r in rows(results) if r.other or r.verdict or not only_compared]
    if notes := [*mistakes(results), *(f"**{text}.**" for text in results.problems())]:
        lines += ["", *notes]
    return "\n".join(lines)


def printed_rows(text: str) -> Iterator[PrintedRow]:
    for line in text.splitlines():
        if line.startswith("|") and line not in HEADER:
            yield PrintedRow(*(cell.strip(" *") for cell in line.split("|")[1:-1]))


def with_tally(sections: dict[str, str]) -> str:
    text = "\n\n".join(sections.values())
    tally = Counter(row.verdict for row in printed_rows(text) if row.verdict)
    counts = ", ".join(f"{n} {verdict}" for verdict, n in tally.most_common())
    return f"Targets: {counts}.\n\n{text}\n"
