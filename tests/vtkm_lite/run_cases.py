"""Runs one group of the command lines in a cases.toml, each in a copy of the group's folder.

Usage: run_cases.py PROGRAM CASES.toml GROUP DEVICE

The README beside the cases defines their keys. The status is 77 if the device is absent.
"""

import csv
import math
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import tomllib

SKIPPED = 77
KEYS = {"why", "run", "expect", "within", "rows", "found", "at_most", "or_refused", "unchanged"}


def run(arguments: list[str], folder: Path | None = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        arguments, cwd=folder, capture_output=True, encoding="utf-8", timeout=300, check=False
    )


def agrees(text: str, wanted: str | float, within: float) -> bool:
    if isinstance(wanted, str):
        return text == wanted
    return math.isnan(float(text)) if math.isnan(wanted) else abs(float(text) - wanted) <= within


def faults_in_table(case: dict, output: str) -> Iterator[str]:
    rows = list(csv.DictReader(output.splitlines()))
    if len(rows) != case.get("rows", len(rows) or 1):
        yield f"it has {len(rows)} rows"
        return
    for name in [*case.get("expect", {}), *case.get("at_most", {})]:
        if rows and name not in rows[0]:
            yield f"it has no column {name}"
            return
    for name, wanted in case.get("expect", {}).items():
        column = [row[name] for row in rows]
        values = wanted if isinstance(wanted, list) else [wanted] * len(rows)
        if len(values) != len(column) or not all(
            agrees(*pair, case.get("within", 1e-9)) for pair in zip(column, values, strict=True)
        ):
            yield f"{name} is {column[:8]}, not {wanted}"
    for name, most in case.get("at_most", {}).items():
        if above := [row[name] for row in rows if not float(row[name]) <= most]:
            yield f"{name} is {above[0]}, above {most}"
    if case.get("found") and (missed := sum(int(row["cell_id"]) < 0 for row in rows)):
        yield f"{missed} of {len(rows)} points are in no cell"


def faults_in(case: dict, program: str, inputs: Path, device: str) -> Iterator[str]:
    if unknown := case.keys() - KEYS:
        yield f"the keys {sorted(unknown)} are unknown"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for file in inputs.iterdir():
            shutil.copyfile(
                file, folder / file.name
            )  # Without its permissions, which may protect it.
        # The large meshes outside the group's folder are read where they are.
        words = [
            str(inputs / word) if word.startswith("../") else word
            for word in shlex.split(case["run"])
        ]
        result = run([program, *words, "--device", device], folder)
        refused = result.returncode == 1 and result.stderr.startswith("vtkm-lite: ")
        if "unchanged" in case:
            if not refused:
                yield f"it is not refused: the status is {result.returncode}"
            for name in case["unchanged"]:
                if (folder / name).read_bytes() != (inputs / name).read_bytes():
                    yield f"{name} has changed"
        elif result.returncode == 0:
            yield from faults_in_table(case, result.stdout)
        elif not (refused and case.get("or_refused")):
            yield f"the status is {result.returncode}: {result.stderr.strip()}"


def main(program: str, path: str, group: str, device: str) -> int:
    program = str(Path(program).resolve())
    # Otherwise a case that may be refused would pass for the lack of a GPU.
    doctor = run([program, "doctor", "--device", device])
    if doctor.returncode != 0:
        print(doctor.stderr)
        return SKIPPED if "no CUDA device" in doctor.stderr else 1
    cases = Path(path).resolve()
    failed = False
    for case in tomllib.loads(cases.read_text(encoding="utf-8"))[group]:
        faults = list(faults_in(case, program, cases.parent / group, device))
        print("FAILED" if faults else "ok", case["run"], *(f"\n    {fault}" for fault in faults))
        failed = failed or bool(faults)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
