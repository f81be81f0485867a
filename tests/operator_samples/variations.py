"""What a sample leaves out: edge values, other types of index and operand, writes in place, another default type."""

import contextlib
import math
from dataclasses import replace
from functools import partial

import torch

from operator_samples.calls import MOST_BYTES, Stored, convert, is_elementwise, operator_named

SAMPLES_WITH_EDGES, SAMPLES_WITH_ALL = 7, 2
# Each replaces about a third of a tensor's elements.
REAL_EDGES = {
    "NaN": lambda _: [math.nan, 1],
    "infinities": lambda _: [math.inf, -math.inf],
    "zeros and ties": lambda _: [0.0, -0.0, 1, -1, 0.5, 2.5],
    "squares overflow": lambda limits: [1.2 * limits.max**0.5, -1.5 * limits.max**0.5],
    "huge": lambda limits: [0.9 * limits.max, -0.9 * limits.max, 100, -100],
}
INDICES = {"index", "indices", "target", "targets", "offsets", "repeats", "sorter", "lengths"}
# LAPACK promises nothing of such matrices, and may not return.
TAKES_ORDINARY_VALUES = ("linalg_", "_linalg_", "svd", "pinverse", "cholesky", "lu_", "geqrf", "ormqr", "matrix_exp")
NORMS = ("linalg_vector_norm", "linalg_cross", "linalg_vecdot")
# Their order is a number of rounds.
POLYNOMIALS = tuple(f"special_{name}" for name in ("chebyshev", "shifted", "hermite", "laguerre", "legendre"))


def with_values(stored, values, generator):
    tensor = stored.tensor()
    choices = torch.tensor(values, dtype=stored.dtype)[torch.randint(len(values), stored.sizes, generator=generator)]
    return Stored.of(torch.where(torch.rand(stored.sizes, generator=generator) < 0.3, choices, tensor))


def is_real(stored):
    return stored.dtype.is_floating_point or stored.dtype.is_complex


def varied(call, variation, change):
    """`change` gets each argument's name and each tensor in it."""

    def changed(name, stored):
        with contextlib.suppress(ValueError):  # an expanded tensor may become too large
            return change(name, stored) or stored
        return stored

    arguments = {name: convert(value, Stored, partial(changed, name)) for name, value in call.arguments.items()}
    return replace(call, arguments=arguments, variation=variation)


def edge_values(call, generator):
    if call.operator.startswith(TAKES_ORDINARY_VALUES + POLYNOMIALS) and not call.operator.startswith(NORMS):
        return
    for variation, values in REAL_EDGES.items():
        yield varied(
            call,
            variation,
            lambda _, x, values=values: is_real(x) and with_values(x, values(torch.finfo(x.dtype)), generator),
        )
    yield varied(call, "small", lambda _, x: is_real(x) and Stored.of(x.tensor() * 1e-3))
    yield varied(call, "tiny", lambda _, x: is_real(x) and Stored.of(x.tensor() * torch.finfo(x.dtype).tiny ** 0.6))

    def extremes(name, x):
        if name in ("self", "other", "input") and not is_real(x) and x.dtype not in (torch.bool, torch.int64):
            return with_values(x, [torch.iinfo(x.dtype).min + 1, torch.iinfo(x.dtype).max, 1], generator)

    if not call.operator.startswith(("bincount", "repeat_interleave", "special_", "one_hot")):  # sizes or rounds
        yield varied(call, "extreme integers", extremes)


def all_edges(call):
    """For an operator on elements: each edge value, against each of a second operand."""
    operands = [name for name, value in call.arguments.items() if isinstance(value, Stored)]
    if not is_elementwise(call.operator) or not operands or not is_real(call.arguments[operands[0]]):
        return
    limits = torch.finfo(call.arguments[operands[0]].dtype)
    sizes = [0, limits.tiny, limits.eps, 0.01, 0.5, 1, 2, 3, 7.5, 20, 50, 90, 800, 1.2 * limits.max**0.5, limits.max]
    values = torch.tensor([*sizes, math.inf], dtype=torch.float64)
    values = torch.cat([values, -values, torch.tensor([math.nan])])
    grids = torch.meshgrid(values, values, indexing="ij") if len(operands) > 1 else [values.repeat(3)]

    def edges(name, x):
        return Stored.of(grids[operands.index(name) % 2].to(x.dtype).contiguous())

    if not call.operator.startswith(POLYNOMIALS):
        yield varied(call, "all edges", edges)


def other_tensors(call):
    def indices(change):
        return lambda name, x: name in INDICES and x.dtype == torch.int64 and Stored.of(change(x.tensor()))

    yield varied(call, "int32 indices", indices(torch.Tensor.int))
    yield varied(call, "negative indices", indices(lambda x: -1 - x))
    yield varied(call, "empty", lambda _, x: x.sizes and Stored.of(x.tensor()[:0]))
    yield varied(call, "transposed", lambda _, x: len(x.sizes) > 1 and Stored.of(x.tensor().mT.contiguous().mT))
    first = next(iter(call.arguments), None)
    for dtype in (torch.float32, torch.float64, torch.int64):
        yield varied(
            call,
            "mixed types",
            lambda name, x, dtype=dtype: name != first and is_real(x) and Stored.of(x.tensor().to(dtype)),
        )


def other_results(call):
    if call.operator in ("to.dtype", "_to_copy.default"):
        for dtype in (torch.float8_e4m3fn, torch.float8_e5m2, torch.float16, torch.bfloat16):
            yield from all_edges(replace(call, arguments=call.arguments | {"dtype": dtype}))


def long_sums(call):
    """The first tensor's last axis, and every other of its size, made long enough to show a narrow accumulator."""
    first = next((x for x in call.arguments.values() if isinstance(x, Stored)), None)
    if not first or math.prod(first.sizes) < 2 or first.dtype not in (torch.float16, torch.bfloat16):
        return

    def lengthened(_, x):
        times = [400 // size if size == first.sizes[-1] > 0 else 1 for size in x.sizes]
        if math.prod(times) * len(x.data) <= MOST_BYTES and is_real(x):
            return Stored.of(x.tensor().abs().repeat(times))

    yield varied(call, "long", lengthened)


def other_numbers(call):
    """Python's bools, ints and floats, for a number or in place of a second operand."""
    for argument in operator_named(call.operator)._schema.arguments:
        is_number = str(argument.type) in ("number", "Optional[number]") and argument.name in call.arguments
        if is_number or argument.name == "other":
            if call.operator.startswith(POLYNOMIALS):
                return
            for number in (True, False, 0, 1, -3, 1.0, 0.1, -0.0, 7e4, math.nan):
                yield replace(call, arguments=call.arguments | {argument.name: number}, variation="numbers")


def in_place(call):
    name, overload = call.operator.split(".")
    name = f"__i{name[2:]}" if name.startswith("__") else f"{name}_"
    written = call.arguments.get("self")
    if not isinstance(written, Stored) or not written.tensor().is_contiguous() or name == "as_strided_":
        return  # the file writes to a copy
    if overload in getattr(getattr(torch.ops.aten, name, None), "overloads", list)():
        yield replace(call, operator=f"{name}.{overload}")


def other_overloads(call):
    """The form that takes a number, for the one that takes a tensor."""
    name, overload = call.operator.split(".")
    for other in ("Scalar", "Scalar_mode", "Tensor_Scalar", "Scalar_other"):
        if overload.startswith(("Tensor", "default")) and other in getattr(torch.ops.aten, name).overloads():
            second = list(call.arguments)[1:2]
            yield replace(call, operator=f"{name}.{other}", arguments=call.arguments | dict.fromkeys(second, 2))


def variations_of(call, generator, rank):
    """Fewer for each later sample. Many are invalid, and the caller drops those that PyTorch refuses."""
    yield call
    if rank >= SAMPLES_WITH_EDGES:
        return
    yield from edge_values(call, generator)
    yield from long_sums(call)
    if rank >= SAMPLES_WITH_ALL:
        return
    yield from all_edges(call)
    yield from other_tensors(call)
    yield from other_results(call)
    for form in (call, *other_overloads(call)):
        for each in (form, *other_numbers(form)):
            yield each
            yield from in_place(each)
