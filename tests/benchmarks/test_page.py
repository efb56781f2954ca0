"""How compare.py updates docs/benchmarks.md."""

from pathlib import Path

import pytest
from comparison.chart import Bar, bars_of
from comparison.page import BEGIN, END, update_page
from comparison.report import HEADER

MANUAL = Path(__file__).parents[2] / "docs/benchmarks.md"


def section(group, *rows):
    return "\n".join(["### Title", "", f"`{group}`: a machine.", "", *HEADER, *rows])


def test_the_manual_is_unchanged_when_nothing_is_measured(tmp_path):
    page = tmp_path / "page.md"
    page.write_bytes(MANUAL.read_bytes())
    update_page(page, {})
    assert page.read_text(encoding="utf-8") == MANUAL.read_text(encoding="utf-8")


def test_groups_that_were_not_measured_are_kept_and_counted(tmp_path):
    met = "| find | 4 M/s | 1 M/s (VTK) | 4× | 2× | met |"
    missed = "| find | 1 M/s | 1 M/s (VTK) | 1× | 2× | **missed** |"
    gpu = section("cuda-cells", met, met) + "\n\nA note."
    page = tmp_path / "page.md"
    page.write_text(f"Before\n{BEGIN}\n{END}\nAfter\n")
    update_page(page, {"cpu-cells": section("cpu-cells", met), "cuda-cells": gpu})
    cpu = section("cpu-cells", missed)
    update_page(page, {"cpu-cells": cpu})
    assert page.read_text(encoding="utf-8") == (
        f"Before\n{BEGIN}\n\nTargets: 2 met, 1 missed.\n\n{gpu}\n\n{cpu}\n\n{END}\nAfter\n"
    )


def test_a_page_without_the_marks_is_left_alone(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("Notes\n")
    with pytest.raises(SystemExit, match="lacks the lines"):
        update_page(page, {})
    assert page.read_text() == "Notes\n"


def test_the_chart_has_the_ratios_to_peers_that_have_targets():
    text = section(
        "cuda-cells",
        "| hex | 4,000 M/s | 2 M/s (Viskores† bins-256) | 2,000× | 60× | met |",
        "| tet | 3 M/s | 4 M/s (cuBQL†) | 0.75× | 5 M/s | **missed** |",
        "| double | 3 M/s | 4 M/s (float) | 0.75× | 0.5× | met |",
        "| small | 3 M/s | 4 M/s (VTK) | 0.75× |  |  |",
    )
    assert list(bars_of("cuda-cells", text)) == [
        Bar("hex", 2000, 60, "met"),
        Bar("tet", 0.75, None, "missed"),
    ]
