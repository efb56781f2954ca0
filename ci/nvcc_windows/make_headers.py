"""Usage: make_headers.py CUDA_INCLUDE CLANG_INCLUDE LIBSTDCXX_INCLUDE C_INCLUDE FOLDER

Writes the stand-in headers that are lists, from the headers that use or declare their names.
"""

import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

# nvcc has no system headers on Windows, so it gives these warnings in these parts of libstdc++.
WARNINGS = "68, 186, 737, 815"
NOISY = ["bits/fs_path.h", "bits/hashtable_policy.h", "bits/max_size_type.h", "cwchar", "variant"]


def read(paths: Iterable[Path]) -> str:
    return "\n".join(path.read_text(encoding="latin-1") for path in paths if path.is_file())


def math_overloads(cuda: Path) -> Iterator[str]:
    """For each function that nvcc overloads for float: that overload, and one for other numbers."""
    declared = re.findall(
        r"__cudart_builtin__ ([a-z ]+?) +__cdecl (\w+)\((float[^)]*)\) (?:throw|NV_MATH_NOEXCEPT)",
        read([cuda / "crt/math_functions.h"]),
    )
    for result, name, parameters in dict.fromkeys(declared):
        if name == "abs" or (name, parameters) == ("pow", "float, int"):
            continue
        types = parameters.split(",")
        named = ", ".join(f"{kind} x{i}" for i, kind in enumerate(types))
        passed = ", ".join(f"x{i}" for i in range(len(types)))
        yield f"inline {result} {name}({named}) noexcept {{ return {name}f({passed}); }}"
        if parameters == "float":
            yield "template <class T>"
            yield "requires std::is_integral_v<T> || std::is_same_v<T, long double>"
            yield f"auto {name}(T x) noexcept {{ return {name}(double(x)); }}"
        yield f"namespace std {{ using ::{name}, ::{name}f; }}"


def math_classifiers(c_library: Path) -> Iterator[str]:
    """Macros in MinGW's C library, and templates in Microsoft's."""
    macros = re.findall(r"#define (fpclassify|is[a-z]+)\(([^)]*)\)", read([c_library / "math.h"]))
    for name, parameters in dict(macros).items():
        result = "int" if name == "fpclassify" else "bool"
        types = ["A", "B"] if "," in parameters else ["A"]
        yield f"#undef {name}"
        yield f"template <class {', class '.join(types)}>"
        yield f"{result} {name}({', '.join(types)}) noexcept;"
        yield f"namespace std {{ using ::{name}; }}"


def intrinsics(clang: Path) -> Iterator[str]:
    """Visual Studio only declares its intrinsics. cudafe++ cannot read clang's definitions."""
    sse = read([clang / "xmmintrin.h", clang / "emmintrin.h"])
    for result, function in re.findall(
        r"^static __inline(?:__)? ([\w ]+?)\s+__DEFAULT_FN_ATTRS\w*\s+(_mm_\w+\([^)]*\))", sse, re.M
    ):
        if "__m64" not in result + function:
            yield f'extern "C" {result} {function.replace("_u ", " ")};'
    scalar = read([clang / "intrin0.h", clang / "intrin.h"])
    for line in re.findall(
        r"^(?:unsigned |__int64|char|short|long|int|void)[^;{}#]*\);", scalar, re.M
    ):
        if not re.search("__m64|__LPTRINT_TYPE__|jmp_buf", line):
            yield f'extern "C" {line}'


def gnu_builtins(library: Path, c_library: Path) -> Iterator[str]:
    """What libstdc++ asks of GCC. Host code is never linked, so a declaration is enough."""
    used = read([*library.glob("*"), *library.glob("bits/*"), *library.glob("ext/*")])
    declared = read(c_library / name for name in ("math.h", "stdio.h", "stdlib.h", "string.h"))
    in_c = set(re.findall(r"__cdecl\s+(\w+)\s*\(", declared))
    in_visual_studio = {"memcmp", "nan", "nanf", "nanl", "strlen"}
    for name in sorted(set(re.findall(r"\b__builtin_(\w+)", used))):
        if name in in_c - in_visual_studio:
            yield f"#define __builtin_{name}(...) ::{name}(__VA_ARGS__)"
        elif re.fullmatch(r"(clz|ctz|popcount)l*|\w+_overflow", name):
            yield f"#define __builtin_{name}(...) ::stand_in::gives_int(__VA_ARGS__)"
    for name in sorted(set(re.findall(r"\b(__atomic_\w+) ?\(", used))):
        if re.search(r"fetch|(load|exchange)_n", name) and "compare" not in name:
            yield f"#define {name} ::stand_in::gives_pointee"
        elif re.search(r"_(clear|exchange(_n)?|fence|load|store(_n)?|test_and_set)$", name):
            yield f"#define {name} ::stand_in::gives_bool"
    for name in sorted(set(re.findall(r"__GCC_ATOMIC_\w+_LOCK_FREE", used))):
        yield f"#define {name} 2"


def float_limits() -> Iterator[str]:
    """As numbers. MinGW defines these by GCC's macros, which CUB's headers define by these."""
    command = ["clang-22", "--target=x86_64-pc-windows-msvc", "-dM", "-E", "-x", "c", "/dev/null"]
    macros = subprocess.check_output(command, text=True)
    for name, value in re.findall(r"#define __((?:FLT|DBL|LDBL)_\w+)__ (.*)", macros):
        yield f"#define {name.replace('DENORM_MIN', 'TRUE_MIN')} {value}"


def silenced(header: str) -> Iterator[str]:
    yield "#pragma nv_diagnostic push"
    yield f"#pragma nv_diag_suppress {WARNINGS}"
    yield f"#include_next <{header}>"
    yield "#pragma nv_diagnostic pop"


def main() -> None:
    cuda, clang, library, c_library, folder = (Path(word) for word in sys.argv[1:])
    headers = {
        "float.h": float_limits(),
        "gnu_builtins.h": gnu_builtins(library, c_library),
        "intrinsics.h": intrinsics(clang),
        "math_classifiers.h": math_classifiers(c_library),
        "math_overloads.h": math_overloads(cuda),
    }
    headers |= {header: silenced(header) for header in NOISY}
    (folder / "bits").mkdir(parents=True, exist_ok=True)
    for name, lines in headers.items():
        (folder / name).write_text("\n".join(["#pragma once", *lines, ""]))


if __name__ == "__main__":
    main()
