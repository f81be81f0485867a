"""A call of an operator and PyTorch's answer, as plain data."""

import ctypes
import re
from dataclasses import dataclass

import torch

MOST_BYTES = 20_000


@dataclass(frozen=True)
class Stored:
    """A tensor with its strides. It pickles a hundred times as fast as one."""

    dtype: torch.dtype
    sizes: tuple
    strides: tuple
    offset: int
    data: bytes

    @classmethod
    def of(cls, tensor):
        if tensor.layout != torch.strided or tensor.is_quantized or not tensor.is_cpu:
            raise ValueError("not a dense tensor")
        tensor = tensor.resolve_conj().resolve_neg()
        storage = tensor.untyped_storage()
        if storage.nbytes() > MOST_BYTES:
            raise ValueError("too large")
        data = ctypes.string_at(storage.data_ptr(), storage.nbytes())
        if tensor.dtype == torch.bool:  # one that was never written may hold any byte
            data = bytes(map(bool, data))
        return cls(tensor.dtype, tuple(tensor.shape), tensor.stride(), tensor.storage_offset(), data)

    def tensor(self):
        if 0 in self.sizes:
            return torch.empty(self.sizes, dtype=self.dtype)
        return torch.frombuffer(bytearray(self.data), dtype=self.dtype).as_strided(
            self.sizes, self.strides, self.offset
        )

    def __repr__(self):
        return f"{str(self.dtype).removeprefix('torch.')}{list(self.sizes)}"


def convert(value, kind, function):
    if isinstance(value, (list, tuple)):
        return [convert(item, kind, function) for item in value]
    return function(value) if isinstance(value, kind) else value


def operator_named(name):
    packet, overload = name.split(".")
    return getattr(getattr(torch.ops.aten, packet), overload)


def is_elementwise(name):
    is_untagged = re.match(
        r"hard|soft(?!max)|log_sigmoid|mish|[crsg]?elu|leaky|special_(?!.*(max|sum))|to\.|_to_copy", name
    )
    return torch.Tag.pointwise in operator_named(name).tags or bool(is_untagged)


@dataclass(frozen=True)
class Call:
    operator: str  # such as "add.Tensor"
    arguments: dict
    variation: str = "sample"
    default_dtype: torch.dtype = torch.float32

    def answer(self):
        """The operator's results, as a list."""
        operator = operator_named(self.operator)
        given = {name: convert(value, Stored, Stored.tensor) for name, value in self.arguments.items()}
        torch.set_default_dtype(self.default_dtype)
        try:
            result = operator(**given)
        finally:
            torch.set_default_dtype(torch.float32)
        return convert([result] if len(operator._schema.returns) == 1 else result or [], torch.Tensor, Stored.of)

    def __str__(self):
        arguments = ", ".join(f"{name}={value!r}" for name, value in self.arguments.items())
        return f"{self.operator}({arguments}), {self.variation}"
