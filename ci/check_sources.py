"""Checks the project's own rules for C++ files: layers, length, and what cl.exe would reject."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

LAYERS = ("virtuals", "locators", "vtkm_lite")
MOST_LINES = 450
DECLARES_NAMESPACES = Path("virtuals/platform.hpp")

EXTENSION = re.compile(
    r"__builtin_|__attribute__|__int128|__declspec|__restrict__|__PRETTY_FUNCTION__|\bM_PI\b"
    r"|#\s*include <(unistd|fcntl|dlfcn|pthread|dirent|strings|windows|sys/\w+)\.h>"
)
LATER_OPENMP = re.compile(
    r"#\s*pragma omp .*(\b(task\w*|collapse|simd|capture|target|cancel)\b|reduction\((min|max))"
)
INCLUDE = re.compile(r'#\s*include "(\w+)/(.*)"')
PRIVATE_NAMESPACE = re.compile(r"\b(virtuals|locators)_detail\b")


def layer_of(path: Path) -> int | None:
    """The layer that a file is in, or that it tests, shows or measures."""
    return next((LAYERS.index(part) for part in path.parts[:2] if part in LAYERS), None)


def problems(path: Path) -> Iterator[tuple[int, str]]:
    lines = path.read_text(encoding="utf-8").splitlines()
    if len(lines) > MOST_LINES:
        yield len(lines), f"a file has at most {MOST_LINES} lines"
    layer = layer_of(path)
    for number, line in enumerate(lines, 1):
        code = line.split("//")[0]
        if path.stem != "platform" and (found := EXTENSION.search(code)):
            yield number, f"{found[0]} belongs in platform.hpp or .cpp, beside its MSVC counterpart"
        if LATER_OPENMP.search(code):
            yield number, "cl.exe has only OpenMP 2.0"
        included = INCLUDE.match(code)
        if included and layer is not None and included[1] in LAYERS[layer + 1 :]:
            yield number, f"{LAYERS[layer]} cannot include from {included[1]}, which is above it"
        if path.parts[0] not in LAYERS:
            continue
        if included and included[1] != path.parts[0] and "detail/" in included[2]:
            yield number, f"only {included[1]} may include from its detail folders"
        named = PRIVATE_NAMESPACE.search(code)
        if named and named[1] != path.parts[0] and path != DECLARES_NAMESPACES:
            yield number, f"only {named[1]} may name its private namespace"


def main() -> int:
    paths = [Path(name) for name in sys.argv[1:] if name.endswith((".hpp", ".cpp", ".cu"))]
    found = [f"{path}:{line}: {text}" for path in paths for line, text in problems(path)]
    for problem in found:
        print(problem)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
