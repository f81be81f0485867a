"""Python's answers, and how far rounding alone may take another engine from them."""

import copy

import numpy as np
import torch
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_map_only

# Of each operand: a few of the format's last digits, or for int8 half a step of the tensor's range.
NOISE = {"fp32": 2e-6, "fp16": 1e-3, "bf16": 4e-3, "int8": 4e-3}
SHARE, MARGIN = 1e-4, 10
PRODUCTS = {
    *("linear", "matmul", "addmm", "conv1d", "conv2d", "conv_transpose1d", "conv_transpose2d", "lstm", "gru"),
    *("rnn_tanh", "rnn_relu", "lstm_cell", "gru_cell", "rnn_tanh_cell", "rnn_relu_cell"),
    "multi_head_attention_forward",
}
SUMS = {"layer_norm", "softmax", "scaled_dot_product_attention", "batch_norm", "mean", "sub", "add"}
SUMS |= {"group_norm", "instance_norm", "normalize", "log_softmax", "cumsum"}


class Rounding(TorchFunctionMode):
    """Disturbs the operands of whatever another engine may compute in another order or precision."""

    def __init__(self, precision):
        super().__init__()
        self.precision = precision

    def __torch_function__(self, function, types, arguments=(), keywords=None):
        if function.__name__ in PRODUCTS | SUMS:
            precision = self.precision if function.__name__ in PRODUCTS else "fp32"
            arguments = tree_map_only(torch.Tensor, lambda tensor: disturbed(tensor, precision), arguments)
        return function(*arguments, **keywords or {})


def disturbed(tensor, precision):
    if not tensor.is_floating_point():
        return tensor
    finite = tensor.nan_to_num(0, 0, 0).abs()
    size = finite.max() if precision == "int8" else finite
    # Into a tensor of the same layout, on which it depends whether a later reshape is a view.
    return tensor.clone().add_((2 * torch.rand(tensor.shape) - 1) * NOISE[precision] * size)


def answers(model, calls):
    return [[output.numpy().copy() for output in model(*(x.clone() for x in call))] for call in calls]


def largest(array):
    return float(np.abs(array[np.isfinite(array)]).max(initial=0))


def spreads(model, calls, precision, count=2):
    """For each call and output, the most that rounding moved it."""
    exact = answers(copy.deepcopy(model), calls)
    with Rounding(precision):
        trials = [answers(copy.deepcopy(model), calls) for _ in range(count)]
    least = NOISE["fp32"] / 200  # for an answer that Python rounds to 0, such as GELU's tail
    return [
        [
            max(least, *(largest(trial[call][index] - output) for trial in trials))
            for index, output in enumerate(outputs)
        ]
        for call, outputs in enumerate(exact)
    ]


def difference(actual, expected, spread):
    """What is wrong with an output, if anything. The runner's own comparison is under test, so this is another."""
    if (actual.shape, actual.dtype) != (expected.shape, expected.dtype):
        return f"is {actual.dtype}{actual.shape}, not {expected.dtype}{expected.shape}"
    for kind in (np.isnan, np.isposinf, np.isneginf):
        if (kind(actual) != kind(expected)).any():
            return f"has {kind.__name__} at {kind(actual).sum()} places, and Python's at {kind(expected).sum()}"
    error, allowed = largest(actual - expected), SHARE * largest(expected) + MARGIN * spread
    return f"is off by {error:.3g}, where {allowed:.3g} is allowed" if error > allowed else None
