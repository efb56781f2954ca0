"""Fails if nvcc has emptied the kernel of any launch, or a static table that kernels read."""

import argparse
import re
import sys
from pathlib import Path

LAUNCH_KERNEL = re.compile(r"\.entry (\w*for_each_index\w*)\((.*?)^}", re.DOTALL | re.MULTILINE)
STATIC_TABLE = re.compile(r"\.global \.align \d+ \.b8 (_ZZN9vtkm_lite\w+)\[\d+\]( =)?")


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
    for path in arguments.files:
        text = path.read_text(encoding="latin-1")
        kernels += LAUNCH_KERNEL.findall(text)
        tables += STATIC_TABLE.findall(text)
    # A destructor may well have nothing to do.
    kernels = [(name, body) for name, body in kernels if "DestroyVirtual" not in name]
    verdicts = [(name, is_empty(body)) for name, body in kernels]
    verdicts += [(name, not initializer) for name, initializer in tables]
    failed = [name for name, empty in verdicts if empty != arguments.expect_empty]
    for name in failed:
        print(f"{name} is {'not ' if arguments.expect_empty else ''}empty")
    print(f"{len(verdicts) - len(failed)} passed, {len(failed)} failed")
    return 1 if failed or not kernels else 0


if __name__ == "__main__":
    sys.exit(main())
