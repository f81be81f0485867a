"""Writes digit.pt2, from the weights of ../digit/digit.pt."""

import runpy
from pathlib import Path

import torch

HERE = Path(__file__).parent

model = runpy.run_path(str(HERE / "../digit/network.py"))["network"]().eval()
model.load_state_dict(torch.jit.load(HERE / "../digit/digit.pt").state_dict())
example = torch.rand(2, 1, 8, 8, generator=torch.Generator().manual_seed(0))
program = torch.export.export(model, (example,), dynamic_shapes=({0: torch.export.Dim("batch")},))
for node in program.graph.nodes:
    node.meta.pop("stack_trace", None)  # it holds paths of this machine
torch.export.save(program, HERE / "digit.pt2")
