#!/usr/bin/env python3
"""Does with clang what nvcc asks of cl.exe: preprocess a file, or compile the host's half."""

import os
import re
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

CLANG = [
    "clang-22",
    "--driver-mode=cl",
    "-fms-compatibility-version=19.44",
    "-fno-delayed-template-parsing",
    "-nobuiltininc",
    "-w",
    "-Xclang",
    "-fuse-line-directives",
    "/X",
]

# Without these, headers take their branches for Visual Studio, which are the ones under test.
CLANG_MACROS = """
    __clang__ __clang_major__ __llvm__ __SIZEOF_INT128__ __SSE2__ __x86_64 __x86_64__
    __has_attribute __has_builtin __has_extension __has_feature __has_warning __is_identifier
""".split()


def linux_words(words: list[str]) -> Iterator[str]:
    """Opens response files, and turns paths on Wine's two drives into Linux ones."""
    drive_c = os.environ["WINEPREFIX"] + "/drive_c/"
    for word in words:
        word = word.replace("\\", "/").replace("Z:/", "/").replace("C:/", drive_c)
        if word.startswith("@"):
            data = Path(word[1:]).read_bytes()
            text = data.decode("utf-16" if data.startswith(b"\xff\xfe") else "utf-8-sig")
            yield from linux_words(shlex.split(re.sub(r'\\(?!")', "/", text)))
        else:
            yield word


def main() -> None:
    words = list(linux_words(sys.argv[1:]))
    options = [f"-imsvc{folder}" for folder in os.environ["CL_STAND_IN_INCLUDE"].split(":")]
    options += [f"-U{macro}" for macro in CLANG_MACROS]
    if "/Zc:preprocessor" in words:
        options += ["-U_MSVC_TRADITIONAL", "-D_MSVC_TRADITIONAL=0"]
    # nvcc first preprocesses a probe of its own, and expects only the probe's words back.
    if "-D__CUDACC__" in words:
        options += ["-FIprelude.h"]
    # clang would take a source that starts with a slash for an option.
    sources = [word for word in words if re.fullmatch(r"[^-].*\.(c|cpp|cu)", word)]
    options += [word for word in words if word not in sources]
    os.execvp(CLANG[0], [*CLANG, *options, "--", *sources])


if __name__ == "__main__":
    main()
