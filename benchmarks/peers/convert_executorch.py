"""A module to an ExecuTorch program, with all that XNNPACK can take handed to it."""

from pathlib import Path

import numpy as np
import torch
from executorch.backends.xnnpack.partition.xnnpack_partitioner import XnnpackPartitioner
from executorch.backends.xnnpack.quantizer import xnnpack_quantizer
from executorch.exir import to_edge_transform_and_lower
from torchao.quantization.pt2e.quantize_pt2e import convert_pt2e, prepare_pt2e
from workloads import Workload

Tensors = tuple[torch.Tensor, ...]


class _InHalves(torch.nn.Module):
    """Takes and gives fp32, as the other contenders do."""

    def __init__(self, module: torch.nn.Module) -> None:
        super().__init__()
        self.module = module.half()

    def forward(self, *inputs: torch.Tensor) -> torch.Tensor:
        return self.module(*(each.half() if each.is_floating_point() else each for each in inputs)).float()


def _quantised(module: torch.nn.Module, samples: list[Tensors], *, is_dynamic: bool) -> torch.nn.Module:
    config = xnnpack_quantizer.get_symmetric_quantization_config(is_per_channel=True, is_dynamic=is_dynamic)
    quantizer = xnnpack_quantizer.XNNPACKQuantizer().set_global(config)
    observed = prepare_pt2e(torch.export.export(module, samples[0]).module(), quantizer)
    for sample in samples:
        observed(*sample)
    return convert_pt2e(observed)


@torch.no_grad()
def convert(model: Workload, precision: str, folder: Path) -> None:
    module, inputs = model.eager(), tuple(torch.from_numpy(np.load(path)) for path in model.inputs)
    if precision == "fp16":
        module = _InHalves(module)
    elif precision == "int8":
        module = _quantised(module, [inputs], is_dynamic=True)
    elif precision != "fp32":
        module = _quantised(module, [(torch.from_numpy(np.load(path)),) for path in model.samples()], is_dynamic=False)
    lowered = to_edge_transform_and_lower(torch.export.export(module, inputs), partitioner=[XnnpackPartitioner()])
    (folder / "model.pte").write_bytes(lowered.to_executorch().buffer)
