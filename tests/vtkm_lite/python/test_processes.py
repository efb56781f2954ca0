"""Forks and signals. Each runs in an interpreter of its own, so that a hang is only a failure."""

import multiprocessing
import os
import subprocess
import sys
import textwrap

import pytest

import vtkm_lite as vl

PRELUDE = """
import multiprocessing, signal, threading, time
import numpy as np
import vtkm_lite as vl

image = vl.DataSet.image((9, 9, 9), origin=(-4, -4, -4))
image.add("f", image.points[:, 0].copy())
image.add("v", image.points[:, [1, 0, 2]] * [-1, 1, 0])
points = np.random.default_rng(1).uniform(-2, 2, (50_000, 3))

def error_of(device):
    return np.abs(vl.probe(image, points, "f", device=device)["f"] - points[:, 0]).max()
"""

needs_fork = pytest.mark.skipif(
    "fork" not in multiprocessing.get_all_start_methods(), reason="no fork"
)


def run(script):
    done = subprocess.run(
        [sys.executable, "-c", PRELUDE + textwrap.dedent(script)],
        env=os.environ | {"OMP_NUM_THREADS": "3"},
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@needs_fork
def test_forked_workers_run_after_the_parent_has_used_its_threads():
    printed = run("""
        error_of("cpu")
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(max(pool.map(error_of, ["cpu"] * 4)), error_of("cpu"))
    """)
    assert max(map(float, printed.split())) < 1e-12


@needs_fork
@pytest.mark.parametrize("device", ["cuda"], indirect=True)
def test_forked_workers_say_what_to_do_after_the_parent_has_used_cuda(device):
    printed = run("""
        error_of("cuda")
        with multiprocessing.get_context("fork").Pool(1) as pool:
            print(pool.apply(error_of, ["cpu"]) < 1e-12)
            try:
                pool.apply(error_of, ["auto"])
            except vl.Error as error:
                print(error)
    """)
    assert printed.startswith("True")
    assert "spawn" in printed


ENDLESS = {
    "rk4": "vl.advect(image, 'v', points[:64], step=1e-3, steps=2**31 - 2, device=device)",
    "one particle": "vl.advect(image, 'v', points[:1], step=1e-3, steps=2**31 - 2, "
    "integrator='rk45', error=1e-14, device=device)",
    "coincident cells": "vl.CellLocator(vl.DataSet.unstructured(np.eye(3), "
    "np.tile([0, 1, 2], (300_000, 1)), vl.CellType.TRIANGLE), device=device)"
    ".closest(np.ones((3_000_000, 3)))",
}


@pytest.mark.parametrize("call", ENDLESS.values(), ids=ENDLESS)
def test_an_interrupt_ends_a_call_that_would_take_hours(device, call):
    printed = run(f"""
        device = {device!r}
        error_of(device)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(1, signal.raise_signal, [signal.SIGINT]).start()
        try:
            {call}
        except KeyboardInterrupt:
            print(error_of(device))
    """)
    assert float(printed) < 1e-12


@pytest.mark.skipif(not vl.cuda_available(), reason="no CUDA device")
def test_auto_starts_cuda_only_for_a_large_job():
    program = """
import numpy as np, vtkm_lite as vl
vl.set_threads(1)
for count in 1000, 2_000_000:
    vl.probe(vl.DataSet.image((2, 2, 2)), np.zeros((count, 3)))
    print(vl._core.cuda_has_started())
"""
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert printed.stdout.split() == ["False", "True"]
