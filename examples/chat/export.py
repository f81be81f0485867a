"""Exports a language model of transformers, with its cache inside: python export.py NAME MODEL.pt2 [CAPACITY]"""

import sys
from functools import partial

import torch
from transformers import AutoModelForCausalLM
from transformers.integrations.executorch import TorchExportableModuleWithStaticCache


def export(model, capacity: int, logits_to_keep: int = 1) -> torch.export.ExportedProgram:
    """It takes any number of tokens with their positions, and gives the logits of the last one. 0 keeps them all."""
    model.generation_config.update(use_cache=True, cache_implementation="static")
    model.forward = partial(type(model).forward, model, logits_to_keep=logits_to_keep)
    decoder = TorchExportableModuleWithStaticCache(model.eval(), batch_size=1, max_cache_len=capacity)
    example = {"input_ids": torch.tensor([[1, 2]]), "cache_position": torch.arange(2)}
    tokens = torch.export.Dim("tokens", max=capacity)
    with torch.no_grad():
        return torch.export.export(
            decoder, (), example, dynamic_shapes={"input_ids": {1: tokens}, "cache_position": {0: tokens}}, strict=True
        )


if __name__ == "__main__":
    name, path, capacity = [*sys.argv[1:], "2048"][:3]
    torch.export.save(export(AutoModelForCausalLM.from_pretrained(name), int(capacity)), path)
