"""Runs each group of cases, with every contender that is present, one after another."""

import json
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

from comparison.records import OURS
from comparison.rows import EDGE_REGIONS, SHAPES

BENCHMARKS = Path(__file__).resolve().parent.parent
REAL_MESHES = {"post": "post.vtk", "disk": "disk_out_ref.vtu"}
LARGE_SIDE = {False: 272, True: 34}

CASES = {
    "cells": "cells:tet cells:hex cells:graded",
    "real": "cells:post cells:disk",
    "shapes": " ".join(f"shape:{name}" for name in SHAPES),
    "grids": "cells:uniform cells:rectilinear",
    "points": "points:even points:clustered",
    "proximity": "triangles:torus cloud:even cloud:torus",
    "flow": "advect:uniform advect:tet advect:hex faces:tet faces:hex",
    "render": "surface:tet surface:hex volume:tet volume:hex",
}
SIZES = {
    "cuda": "--queries=10000000 --particles=262144 --height=1080",
    "cpu": "--queries=2000000 --particles=8000 --height=1080",
    "quick": "--queries=20000 --particles=216 --height=180",
}
# For all shapes, and then for the last, which has far more nodes.
SHAPE_SIZES = {
    "cuda": ("--side=100 --queries=4000000", "--side=46"),
    "cpu": ("--side=46 --queries=400000", "--side=21 --queries=40000"),
    "quick": ("--side=12 --queries=2000", ""),
}
# The name of each, its module and its package.
PYTHON_PEERS = {
    "cpu": [("libigl", "igl", "libigl"), ("SciPy", "scipy", "scipy")],
    "cuda": [("Warp", "warp", "warp-lang")],
}
WARM_UP_SIDE = ":4"
WRONG_ANSWERS = 3

Output = Iterator[tuple[str, str]]


@dataclass
class Runner:
    """An `Output` is pairs of a contender and what it printed."""

    build: Path
    peers: Path | None
    data: Path | None
    results: Path
    threads: int
    timeout: float
    quick: bool

    def program(self, name: str) -> str:
        found = [shutil.which(name, path=self.build / folder) for folder in ("bin", "bin/Release")]
        if path := next(filter(None, found), None):
            return path
        raise SystemExit(
            f"{name} is not in {self.build / 'bin'}; build the target vtkm_lite_benchmarks"
        )

    def peer_program(self, name: str) -> str | None:
        return shutil.which(name, path=self.peers / "bin") if self.peers else None

    def peer_programs(self, device: str, topic: str) -> Iterator[tuple[str, list[str]]]:
        if topic == "proximity":
            if device == "cpu" and (program := self.peer_program("embree_nanoflann")):
                yield "Embree", [program]
            return
        for name in ("VTK", "Viskores"):
            path = self.peer_program(f"{name.lower()}_{device}")
            if path and (name, topic) not in (("VTK", "render"), ("Viskores", "shapes")):
                yield name, [path]
        if (device, topic) == ("cpu", "points") and find_spec("scipy"):
            yield "SciPy", [sys.executable, str(BENCHMARKS / "peers/scipy_cpu.py")]

    def call(self, command: list[str], folder: str | None = None) -> str:
        """What a command printed; then, if it failed, a line that says how."""
        try:
            done = subprocess.run(command, capture_output=True, timeout=self.timeout, cwd=folder)
        except subprocess.TimeoutExpired as stopped:
            lines = (stopped.stdout or b"").decode().rpartition("\n")[0]
            return f"{lines}\n! stopped after {self.timeout:g} s\n"
        if done.returncode in (0, WRONG_ANSWERS):
            return done.stdout.decode()
        lines = done.stdout.decode().rpartition("\n")[0]
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        return f"{lines}\n! status {done.returncode}: {cause}\n"

    def arguments(self, device: str, topic: str) -> list[str]:
        common = [f"--device={device}", f"--threads={self.threads}"]
        if topic == "points":
            return [*common, f"--points={20_000 if self.quick else 1_000_000}"]
        if topic == "shapes":
            return [*common, *SHAPE_SIZES["quick" if self.quick else device][0].split()]
        side = (16 if self.quick else 128) // (2 if topic == "render" else 1)
        sizes = SIZES["quick" if self.quick else device].split()
        if topic == "proximity":
            sizes = [f"--points={2000 if self.quick else 200_000 if device == 'cpu' else 1 << 20}"]
        return [*common, *sizes, f"--side={side}", f"--meshes={self.build}"]

    def export_meshes(self) -> bool:
        for name, file in REAL_MESHES.items():
            if self.data:
                command = [self.program("export_mesh"), str(self.data / file)]
                done = subprocess.run(command, stdout=subprocess.PIPE)
                if done.returncode != 0:
                    raise SystemExit(done.returncode)
                (self.build / f"{name}.mesh").write_bytes(done.stdout)
        return self.data is not None

    def side_by_side(self, device: str, topic: str) -> Output:
        if topic == "real" and not self.export_meshes():
            return
        cases = CASES[topic].split()
        if (device, topic) == ("cpu", "flow"):
            cases += ["--only=points", "regions:slabs", "--only=edges", EDGE_REGIONS]
        if topic == "proximity" and self.export_meshes():
            cases += [f"triangles:{name}" for name in REAL_MESHES]
        if topic == "shapes":
            cases[-1:-1] = SHAPE_SIZES["quick" if self.quick else device][1].split()
        if (device, topic) == ("cpu", "shapes"):
            cases = ["shape:tet4", "--only=random", *(c for c in cases if c != "shape:tet4")]
        if (device, topic) == ("cuda", "real"):
            cases.append("cells:layer")
        arguments = self.arguments(device, topic)
        ours = "pipeline_benchmark" if topic in ("flow", "render") else "locator_benchmark"
        with tempfile.TemporaryDirectory() as dumped:
            yield OURS, self.call([self.program(ours), *arguments, f"--dump={dumped}", *cases])
            script = [sys.executable, str(BENCHMARKS / "peers/proximity.py")]
            for name, module, package in PYTHON_PEERS[device] if topic == "proximity" else ():
                if find_spec(module):
                    yield name, self.call([*script, package, dumped, f"--threads={self.threads}"])
        if topic == "grids":
            return
        # Viskores' package holds PTX, which the driver compiles at its first use.
        tiny = ["--queries=1000", "--points=1000", "--particles=64", "--height=90"]
        if device == "cuda":
            cases = [w for case in cases for w in (*tiny, case + WARM_UP_SIDE, *arguments, case)]
        for name, command in self.peer_programs(device, topic):
            text = self.call(command + arguments + cases)
            yield name, re.sub(rf"^\S+{WARM_UP_SIDE} .*\n", "", text, flags=re.MULTILINE)

    def scale(self, device: str) -> Output:
        """The large mesh is named `large` in the results."""
        large = f"cells:tet:{LARGE_SIDE[self.quick]}"
        arguments = [*self.arguments(device, "scale"), "--only=random,coherent", "cells:tet", large]
        yield (
            OURS,
            self.call([self.program("locator_benchmark"), *arguments]).replace(large, "large"),
        )

    def thread_scaling(self) -> Output:
        command = [self.program("locator_benchmark"), *self.arguments("cpu", "threads")]
        command += ["--only=random,coherent", "cells:tet", "cells:hex"]
        yield OURS, self.call(command)
        yield "one thread", self.call([*command, "--threads=1"])

    def alone(self, name: str) -> Output:
        yield OURS, self.call([self.program(name)])

    def weak_scaling(self) -> Output:
        if program := shutil.which("mpi_benchmark", path=self.build / "bin"):
            sizes = ["8", "20000"] if self.quick else []
            yield OURS, self.call(["mpirun", "-n", str(self.threads), program, *sizes])

    def whole_command(self) -> Output:
        if program := self.peer_program("whole_command"):
            sizes = ["16", "20000"] if self.quick else ["64", "1000000"]
            with tempfile.TemporaryDirectory() as scratch:
                arguments = [self.program("vtkm-lite"), scratch, str(self.threads), *sizes]
                yield OURS, self.call([program, *arguments])

    def python_probe(self) -> Output:
        if find_spec("pyvista") and find_spec("vtkm_lite"):
            script = str(BENCHMARKS / "vtkm_lite/python_probe.py")
            sizes = ["--cells=4096", "--points=20000"] if self.quick else []
            yield OURS, self.call([sys.executable, script, f"--threads={self.threads}", *sizes])

    def pipelines(self) -> Output:
        if find_spec("vtkm_lite"):
            script = str(BENCHMARKS / "vtkm_lite/pipelines.py")
            sizes = ["--side=16", "--points=20000"] if self.quick else []
            yield OURS, self.call([sys.executable, script, self.program("vtkm-lite"), *sizes])

    def compile_time(self, build: Path, measure: str, *flags: str) -> str:
        """The processor time of nvcc on a build's one_query.cu, for sm_90 alone."""
        listing = build / "compile_commands.json"
        entries = json.loads(listing.read_text(encoding="utf-8")) if listing.exists() else []
        entry = next((e for e in entries if e["file"].endswith("one_query.cu")), None)
        if entry is None or "nvcc" not in entry["command"]:
            return ""
        words = [w for w in shlex.split(entry["command"]) if not w.startswith("--generate-code")]
        with tempfile.TemporaryDirectory() as scratch:
            words[words.index("-o") + 1] = str(Path(scratch, "one_query.o"))
            words += ["--generate-code=arch=compute_90,code=sm_90", *flags]
            before = sum(os.times()[2:4])
            failure = re.findall(r"^! .*\n", self.call(words, entry["directory"]), re.MULTILINE)
        seconds = sum(os.times()[2:4]) - before
        version = re.findall(r"release ([\d.]+)", self.call([words[0], "--version"]))
        return failure[0] if failure else f"nvcc nvcc-{version[0]} {measure} {seconds:.3g} s\n"

    def compilation(self) -> Output:
        views = (
            self.compile_time(self.build, s, f"-DSHAPES={s}") for s in ("linear_solids", "all")
        )
        yield OURS, "".join(views)
        if self.peers:
            yield "Viskores", self.compile_time(self.peers / "build-cuda", "all")

    def run(self, group: str) -> None:
        device, topic = group.split("-")
        special = {
            "scale": self.scale(device),
            "threads": self.thread_scaling(),
            "dispatch": self.alone("dispatch_benchmark"),
            "graph": self.alone("graph_benchmark"),
            "mpi": self.weak_scaling(),
            "command": self.whole_command(),
            "python": self.python_probe(),
            "pipelines": self.pipelines(),
            "compile": self.compilation(),
        }
        outputs = {n: t for n, t in special.get(topic, self.side_by_side(device, topic)) if t}
        if not outputs:
            print(f"{group} is left out: what it needs is not here", file=sys.stderr)
            return
        outputs["machine"] = f"# {processor()}, {cores()} logical cores\n"
        text = "".join(f"@ {name}\n{printed}" for name, printed in outputs.items())
        (self.results / f"{group}.txt").write_text(text, encoding="utf-8")

    @cached_property
    def has_gpu(self) -> bool:
        probe = [self.program("locator_benchmark"), "--device=cuda", "--queries=1", "cells:hex:1"]
        return subprocess.run(probe, capture_output=True).returncode in (0, WRONG_ANSWERS)


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def processor() -> str:
    info = Path("/proc/cpuinfo")
    names = re.findall(r"model name\s*: (.*)", info.read_text()) if info.exists() else []
    return names[0] if names else platform.processor()
