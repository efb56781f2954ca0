"""Fits a field on a mesh to sensors by gradient descent, and then finds a sensor that has moved."""

import torch

import vtkm_lite

torch.manual_seed(0)
mesh = vtkm_lite.DataSet.image((9, 9, 1), spacing=(1 / 8, 1 / 8, 1))
cells = vtkm_lite.CellLocator(mesh)


def flow(points: torch.Tensor) -> torch.Tensor:
    x, y = points[:, 0], points[:, 1]
    return torch.stack([x + 0.2 * torch.sin(3 * y), y * (1 + 0.3 * x)], dim=1)


sensors = torch.rand(1000, 2)
readings = flow(sensors)

# The sensors stay where they are, so one search serves every step.
hits = cells.find(sensors)
field = torch.zeros(mesh.point_count, 2, requires_grad=True)
optimiser = torch.optim.Adam([field], lr=0.05)
for _ in range(300):
    optimiser.zero_grad()
    loss = (cells.interpolate(hits, field) - readings).square().mean()
    loss.backward()
    optimiser.step()
error = (field - flow(torch.tensor(mesh.points))).abs().max().item()
print(f"the fitted field is within {error:.3f} of the true one")
assert error < 0.02

# Now the field is known, and the place is not.
mesh.add("flow", field.detach())
reading = flow(torch.tensor([[0.7, 0.3]]))
place = torch.tensor([[0.5, 0.5]], requires_grad=True)
descent = torch.optim.SGD([place], lr=0.2)
for _ in range(100):
    descent.zero_grad()
    (vtkm_lite.probe(cells, place)["flow"] - reading).square().sum().backward()
    descent.step()
print("the sensor is at ({:.2f}, {:.2f})".format(*place[0].tolist()))
assert torch.allclose(place, torch.tensor([[0.7, 0.3]]), atol=0.01)
