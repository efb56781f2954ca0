"""Writes two analytic flows into a folder, laid out as OpenFOAM and DOLFINx write theirs.

Usage: make_solver_cases.py FOLDER
"""

import json
import sys
from collections.abc import Iterable, Sequence
from itertools import permutations, product
from math import cos, exp, hypot, pi, sin, tau
from pathlib import Path

from make_gallery_data import Vector, rows

Fields = dict[str, list[Vector]]
TIMES = [step / 10 for step in range(21)]


def array(name: str, values: Iterable[Sequence[float]], kind: str, components: int = 1) -> str:
    attributes = f'Name="{name}" type="{kind}" NumberOfComponents="{components}" format="ascii"'
    return f"<DataArray {attributes}>{rows(values)}</DataArray>"


def save(path: Path, kind: str, content: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'<VTKFile type="{kind}"><{kind}>{content}</{kind}></VTKFile>')


def save_grid(
    path: Path,
    points: list[Vector],
    cells: list[list[int]],
    cell_type: int,
    on: str,
    fields: Fields,
) -> None:
    data = "".join(array(name, v, "Float32", len(v[0])) for name, v in fields.items())
    ends = [[len(cells[0]) * (cell + 1)] for cell in range(len(cells))]
    lists = array("connectivity", cells, "Int32") + array("offsets", ends, "Int32")
    lists += array("types", [[cell_type]] * len(cells), "UInt8")
    piece = f'<Piece NumberOfPoints="{len(points)}" NumberOfCells="{len(cells)}">'
    piece += f"<Points>{array('Points', points, 'Float32', 3)}</Points><Cells>{lists}</Cells>"
    save(path, "UnstructuredGrid", f"{piece}<{on}>{data}</{on}></Piece>")


def around_ball(point: Vector, time: float) -> tuple[Vector, Vector]:
    """The pressure and velocity of a pulsing potential flow past a ball of radius 0.5."""
    speed, radius = 1 + 0.25 * sin(pi * time), hypot(*point)
    dipole = 0.0625 / radius**3
    velocity = [-3 * speed * dipole * point[0] * x / radius**2 for x in point]
    velocity[0] += speed * (1 + dipole)
    inertia = 0.25 * pi * cos(pi * time) * dipole * point[0]
    return ((speed**2 - hypot(*velocity) ** 2) / 2 - inertia,), tuple(velocity)


def write_ball(folder: Path, side: int = 14, layers: int = 14) -> None:
    """Hexahedra between a ball and a box, with values on the cells and a patch for the ball."""
    ids: dict[Vector, int] = {}

    def corner(axis: int, sign: int, i: int, j: int, layer: int) -> int:
        on_box = [2 * i / side - 1, 2 * j / side - 1]
        on_box.insert(axis, sign)
        share = (layer / layers) ** 1.6
        scale = (1 - share) * 0.5 / hypot(*on_box) + share * 1.5
        return ids.setdefault(tuple(round(x * scale, 9) for x in on_box), len(ids))

    solids, faces = [], []
    for axis, sign, i, j in product(range(3), (-1, 1), range(side), range(side)):
        square = ((i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1))
        rings = [[corner(axis, sign, *at, layer) for at in square] for layer in range(layers + 1)]
        faces.append(rings[0])
        solids += [rings[layer] + rings[layer + 1] for layer in range(layers)]
    points = list(ids)
    for name, cells, cell_type in (("internal", solids, 12), ("ball", faces, 9)):
        used = {point: new for new, point in enumerate(sorted({p for c in cells for p in c}))}
        centres = [tuple(sum(points[p][k] for p in c) / len(c) for k in range(3)) for c in cells]
        mesh = [points[p] for p in used], [[used[p] for p in c] for c in cells], cell_type
        for step, time in enumerate(TIMES):
            values = [around_ball(centre, time) for centre in centres]
            fields = {"p": [p for p, _ in values], "U": [u for _, u in values]}
            save_grid(folder / f"VTK/case_{step}/{name}.vtu", *mesh, "CellData", fields)
    for step in range(len(TIMES)):
        blocks = (
            f'<DataSet name="internal" file="case_{step}/internal.vtu"/><Block name="boundary">'
        )
        blocks += f'<DataSet name="ball" file="case_{step}/ball.vtu"/></Block>'
        save(folder / f"VTK/case_{step}.vtm", "vtkMultiBlockDataSet", blocks)
    files = [{"name": f"case_{step}.vtm", "time": time} for step, time in enumerate(TIMES)]
    (folder / "VTK/case.vtm.series").write_text(json.dumps({"files": files}))
    (folder / "sensors.csv").write_text("name,x,y,z\nnose,-0.6,0,0\ntop,0,0,0.6\nwake,0.8,0,0\n")
    seeds = [(-1.45, 0.01, k / 16 - 0.47) for k in range(16)]
    (folder / "seeds.csv").write_text("x,y,z\n" + rows(seeds, ","))


def in_duct(point: Vector, time: float) -> Vector:
    x, y, z = point
    swirl = 3 * (1 - exp(-time)) * exp(-x / 3)
    along = (1 - y * y) * (1 - z * z)
    return along, -swirl * z * along * (1 - y * y), swirl * y * along * (1 - z * z)


def write_duct(folder: Path, side: int = 12) -> None:
    """Tetrahedra in a square duct, in a piece for each of two ranks."""
    lattice = list(product(range(side + 1), repeat=3))
    cells = []
    for start, axes in product(product(range(side), repeat=3), permutations(range(3))):
        walk = [[start[k] + (k in axes[:steps]) for k in range(3)] for steps in range(4)]
        cells.append([(i * (side + 1) + j) * (side + 1) + k for i, j, k in walk])
    entries = ""
    for step, time in enumerate(TIMES):
        pieces = ""
        for rank in range(2):
            points: list[Vector] = [
                (2 * (rank + i / side), 2 * j / side - 1, 2 * k / side - 1) for i, j, k in lattice
            ]
            fields = {"u": [in_duct(point, time) for point in points]}
            save_grid(folder / f"u_p{rank}_{step:06}.vtu", points, cells, 10, "PointData", fields)
            pieces += f'<Piece Source="u_p{rank}_{step:06}.vtu"/>'
        save(folder / f"u{step:06}.pvtu", "PUnstructuredGrid", pieces)
        entries += f'<DataSet timestep="{time}" part="0" file="u{step:06}.pvtu"/>'
    save(folder / "u.pvd", "Collection", entries)
    seeds = [
        (0.01, r * cos(tau * k / 10), r * sin(tau * k / 10))
        for r in (0.25, 0.55)
        for k in range(10)
    ]
    (folder / "inlet.csv").write_text("x,y,z\n" + rows(seeds, ","))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    write_ball(Path(sys.argv[1]))
    write_duct(Path(sys.argv[1]))
