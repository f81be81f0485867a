"""Runs the samples of the installed PyTorch, and notes which operators they call and what those answer."""

import contextlib
import itertools
import multiprocessing
import pickle
import re
from dataclasses import replace

import torch
from torch.utils._python_dispatch import TorchDispatchMode

from operator_samples.calls import Call, Stored, convert
from operator_samples.variations import variations_of

TYPES = [
    getattr(torch, name)
    for name in ("float32", "float16", "bfloat16", "float64", "complex64", "int64", "int32", "int8", "uint8", "bool")
]
MOST_SAMPLES_DRAWN, MOST_SAMPLES = 120, 60
MOST_SECONDS = 60
# Results that hold whatever the memory did, and what only training reaches.
LEFT_OUT = ("empty", "resize", "set_", "backward")


def cropped(tensor):
    """A large sample serves with its first rows and columns, where the operator still takes that."""
    try:
        return Stored.of(tensor)
    except ValueError:
        return Stored.of(tensor[(slice(7),) * tensor.dim()].clone())


class Recorder(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.calls = []

    def __torch_dispatch__(self, operator, types, arguments=(), keywords=None):
        names = (argument.name for argument in operator._schema.arguments)
        given = dict(zip(names, arguments, strict=False)) | (keywords or {})
        if operator.namespace == "aten" and not any(word in operator.__name__ for word in LEFT_OUT):
            with contextlib.suppress(ValueError, RuntimeError):
                stored = {name: convert(value, torch.Tensor, cropped) for name, value in given.items()}
                self.calls.append(Call(operator.__name__, stored))
        return operator(*arguments, **(keywords or {}))


def calls_in(entry, sample, seen):
    """Those that export records, and then those within them that run_decompositions() may leave."""
    for is_whole in (True, False):
        with contextlib.suppress(Exception), torch.inference_mode(is_whole), Recorder() as recorder:
            entry.op(sample.input, *sample.args, **sample.kwargs)
        for call in recorder.calls[:8]:
            if (is_whole and len(recorder.calls) == 1) or call.operator not in seen:
                seen.add(call.operator)
                yield call


def answered(call):
    """With each default type that changes the type of a result. Nothing, if the call is invalid or random."""
    state = torch.get_rng_state()
    with contextlib.suppress(Exception):
        answer = call.answer()
        if not torch.equal(state, torch.get_rng_state()) or any(isinstance(result, complex) for result in answer):
            return
        yield call, answer
        has_float = any(isinstance(x, Stored) and x.dtype == torch.float32 for x in call.arguments.values())
        if has_float or not any(name in repr(answer) for name in ("float32", "complex64")):
            return
        for dtype in (torch.float64, torch.bfloat16, torch.float16):
            other = replace(call, default_dtype=dtype, variation=f"{call.variation}, default {dtype}")
            if repr(other_answer := other.answer()) == repr(answer):
                return
            yield other, other_answer


def record(entry):
    """Pairs of a call and its answer, for an entry of PyTorch's table of operators."""
    generator, pairs = torch.Generator().manual_seed(0), {}
    for dtype in (dtype for dtype in TYPES if dtype in entry.supported_dtypes("cpu")):
        samples = list(itertools.islice(entry.sample_inputs("cpu", dtype), MOST_SAMPLES_DRAWN))
        chosen = torch.randperm(len(samples), generator=generator)[:MOST_SAMPLES].tolist()
        seen = set()
        for number, sample in enumerate(samples[index] for index in chosen):
            for call in list(calls_in(entry, sample, seen)):
                for variation in variations_of(call, generator, number):
                    key = pickle.dumps((variation.operator, variation.arguments))
                    if key not in pairs:
                        pairs[key] = list(answered(variation))
    return [pair for answers in pairs.values() for pair in answers]


def record_all(folder, pattern):
    """Yields a file for each entry. Each is made in a process of its own, as a few variations crash PyTorch."""
    from torch.testing._internal.common_methods_invocations import op_db  # it takes seconds, and needs expecttest

    def save(entry, path):
        path.write_bytes(pickle.dumps(record(entry)))

    with Recorder():
        torch.zeros(1)  # the first call under a mode imports much, which the children then inherit
    for entry in op_db:
        path = folder / f"{entry.full_name}.pickle"
        if not re.search(pattern, entry.full_name):
            continue
        if not path.exists():
            child = multiprocessing.get_context("fork").Process(target=save, args=(entry, path))
            child.start()
            child.join(MOST_SECONDS)
            child.kill()
        yield path
