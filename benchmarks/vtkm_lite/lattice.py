"""The points of the meshes that the Python benchmarks share."""

import numpy as np


def warped_points(side: int, warp: float = 0.05) -> np.ndarray:
    """A lattice with `side` cells along each axis of the unit cube, x fastest, bent inside."""
    z, y, x = np.indices((side + 1,) * 3).reshape(3, -1) / side
    warped = [
        a + warp * np.sin(np.pi * a) * np.sin(2 * np.pi * b) * np.cos(2 * np.pi * c)
        for a, b, c in ((x, y, z), (y, z, x), (z, x, y))
    ]
    return np.column_stack(warped).astype(np.float32)
