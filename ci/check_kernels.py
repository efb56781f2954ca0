"""Fails if nvcc has emptied the kernel of any launch, or a static table that kernels read.

It also fails on PTX that ptxas is known to assemble wrongly.
"""

import argparse
import re
import sys
from pathlib import Path

LAUNCH_KERNEL = re.compile(r"\.entry (\w*for_each_index\w*)\((.*?)^}", re.DOTALL | re.MULTILINE)
STATIC_TABLE = re.compile(r"\.global \.align \d+ \.b8 (_ZZN9vtkm_lite\w+)\[\d+\]( =)?")
FUNCTION = re.compile(
    r"\.(?:entry|func) (?:\([^)]*\) )?(\w+)\([^;]*?^{(.*?)^}", re.DOTALL | re.MULTILINE
)


def drops_a_negation(body: str) -> bool:
    """From sm_90 on, ptxas 12.8 to 13.3 may fuse max(max(x, -x), y) into max(x, y)."""
    negated = set(re.findall(r"neg\.s32\s+(%r\d+)", body))
    extremes = re.findall(r"(?:min|max)\.s32\s+(%r\d+), (\S+), (\S+);", body)
    inputs = {name for _, *operands in extremes for name in operands}
    outputs = {result for result, *_ in extremes}
    return any(
        not negated.isdisjoint(operands) and (result in inputs or not outputs.isdisjoint(operands))
        for result, *operands in extremes
    )


def is_empty(body: str) -> bool:
    """With its functor gone, a kernel has no use for its thread's index."""
    return "%tid.x" not in body


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--expect-empty", action="store_true", help="for a control")
    parser.add_argument("files", nargs="+", type=Path, help="PTX, or objects with uncompressed PTX")
    arguments = parser.parse_args()

    kernels: list[tuple[str, str]] = []
    tables: list[tuple[str, str]] = []
    misassembled: list[str] = []
    for path in arguments.files:
        text = path.read_text(encoding="latin-1")
        kernels += LAUNCH_KERNEL.findall(text)
        tables += STATIC_TABLE.findall(text)
        misassembled += [name for name, body in FUNCTION.findall(text) if drops_a_negation(body)]
    # A destructor may well have nothing to do.
    kernels = [(name, body) for name, body in kernels if "DestroyVirtual" not in name]
    verdicts = [(name, is_empty(body)) for name, body in kernels]
    verdicts += [(name, not initializer) for name, initializer in tables]
    failed = [name for name, empty in verdicts if empty != arguments.expect_empty]
    for name in failed:
        print(f"{name} is {'not ' if arguments.expect_empty else ''}empty")
    for name in misassembled:
        print(f"{name} has a negated integer in a chain of min or max, which ptxas gets wrong")
    print(f"{len(verdicts) - len(failed)} passed, {len(failed) + len(misassembled)} failed")
    return 1 if failed or misassembled or not kernels else 0


if __name__ == "__main__":
    sys.exit(main())
