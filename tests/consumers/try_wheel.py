"""Probes a file with the installed package, and with its program."""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import vtkm_lite

here = Path(__file__).parent
mesh, expected = sys.argv[1:] or (here / "wedge.vtk", here / "wedge.probe.csv")
program = shutil.which("vtkm-lite", path=sysconfig.get_path("scripts"))
with tempfile.TemporaryDirectory() as scratch:
    found = Path(scratch, "found.csv")
    subprocess.run([program, "probe", mesh, "--points", expected, "-o", found], check=True)
    subprocess.run([sys.executable, here / "compare.py", expected, found], check=True)
    cells = [row.split(",")[3] for row in found.read_text().splitlines()[1:]]

samples = vtkm_lite.probe(vtkm_lite.read(mesh), vtkm_lite.read(expected))
assert list(map(str, samples["cell_id"])) == cells
print(f"the package and the program agree on {len(cells)} points")
