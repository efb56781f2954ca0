"""Measures vtkm_lite beside its peers, checks the answers, and prints the ratios.

docs/benchmarks.md gives the method. The status is 1 if a program failed, the inputs differed, or
vtkm_lite answered wrongly; a missed target is only reported.
"""

import argparse
import sys
import time
from importlib.util import find_spec
from pathlib import Path

from comparison import records, report
from comparison.chart import draw_chart
from comparison.page import update_page
from comparison.rows import GROUPS
from comparison.runs import REAL_MESHES, Runner, cores


def folder(name: str) -> Path:
    if not Path(name).is_dir():
        raise argparse.ArgumentTypeError(f"{name} is not a folder")
    return Path(name).resolve()


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("groups", nargs="*", metavar="GROUP", help=f"all by default: {', '.join(GROUPS)}")
    add("--build", type=Path, default=Path("build"), help="vtkm_lite's build folder")
    add("--peers", type=folder, help="the folder given to benchmarks/peers/build")
    add("--data", type=folder, help=f"a folder with {' and '.join(REAL_MESHES.values())}")
    add("--results", type=Path, help="keeps each group's last output; BUILD/results by default")
    add("--threads", type=int, default=cores())
    add("--timeout", type=float, default=900, help="seconds for one program")
    add("--quick", action="store_true", help="tiny sizes, to try the set-up")
    add("--report-only", action="store_true", help="measure nothing")
    add("--page", type=Path, help="a Markdown page to update, with the chart beside it")
    options = parser.parse_args()
    if unknown := [group for group in options.groups if group not in GROUPS]:
        parser.error(f"there is no group {unknown[0]}; there are {', '.join(GROUPS)}")
    if options.page and (options.quick or not options.page.is_file()):
        parser.error("--page needs an existing file, and full sizes")
    if options.page and not find_spec("matplotlib"):
        parser.error("--page needs matplotlib, for the chart")
    if options.threads < 1:
        parser.error("--threads is at least 1")
    options.results = options.results or options.build / (
        "quick-results" if options.quick else "results"
    )
    return options


def measure(options: argparse.Namespace) -> None:
    runner = Runner(
        options.build,
        options.peers,
        options.data,
        options.results,
        options.threads,
        options.timeout,
        options.quick,
    )
    groups = options.groups or [g for g in GROUPS if g.startswith("cpu") or runner.has_gpu]
    options.results.mkdir(parents=True, exist_ok=True)
    for group in groups:
        start = time.monotonic()
        runner.run(group)
        print(f"{group}: {time.monotonic() - start:.0f} s", file=sys.stderr, flush=True)


def main() -> int:
    options = parse()
    if not options.report_only:
        measure(options)
    paths = {group: options.results / f"{group}.txt" for group in GROUPS}
    groups = {
        group: records.with_recorded_peers(records.read(path))
        for group, path in paths.items()
        if path.exists()
    }
    if not groups:
        raise SystemExit(f"{options.results} holds no results")
    text = report.with_tally({g: report.section(g, found) for g, found in groups.items()})
    sys.stdout.buffer.write(text.encode())
    if options.page:
        measured = {g: report.section(g, found, only_compared=True) for g, found in groups.items()}
        draw_chart(update_page(options.page, measured), options.page.with_suffix(".svg"))
    return int(any(problem for found in groups.values() for problem in found.problems()))


if __name__ == "__main__":
    sys.exit(main())
