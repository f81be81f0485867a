"""Steps that compute: the layers that the runner has kernels for, in their many spellings."""

from random_models.draft import Unsuitable

WIDTHS = (1, 3, 8, 12, 16, 17, 24, 32, 40, 64)
ACTIVATIONS = (
    *("F.relu({})", "F.relu6({})", "F.gelu({})", "F.gelu({}, approximate='tanh')", "F.silu({})", "F.mish({})"),
    *("F.hardswish({})", "F.hardsigmoid({})", "F.leaky_relu({}, 0.2)", "F.elu({}, 0.7)", "{}.tanh()", "{}.sigmoid()"),
    *("F.hardtanh({}, -0.5, 0.8)", "{}.clamp(min=-0.1)", "{0} * torch.sigmoid({0})"),
)


def has_channels(variable):
    return variable.rank in (3, 4) and variable.size(1)


def has_features(variable):
    return variable.size(-1)


def is_sequence(variable):
    return variable.rank == 3 and variable.size(-1)


def apply_shared(d, layer, x):
    d.shared.append((layer, x.rank, x.size(1), x.size(-1)))
    return d.let(f"{layer}({x})")


def convolution(d):
    x = d.pick(has_channels)
    channels, axes = x.size(1), x.rank - 2
    groups = d.one_of(1, 1, channels, *(count for count in (2, 4) if channels % count == 0))
    outputs = channels * d.one_of(1, 1, 2) if groups > 1 else d.one_of(channels, *WIDTHS)
    taps, stride, dilation, padding = (
        tuple(d.one_of(*choices) for _ in range(axes)) for choices in ((1, 2, 3, 5), (1, 1, 2), (1, 1, 2), (0, 1, 2))
    )
    window = d.one_of(*[f"{stride}, {padding}"] * 3, "1, 'same'")
    rest = f"bias={d.one_of(True, False)}, padding_mode={d.one_of(*['zeros'] * 7, 'replicate')!r}"
    apply_shared(d, d.part(f"nn.Conv{axes}d({channels}, {outputs}, {taps}, {window}, {dilation}, {groups}, {rest})"), x)


def residual_block(d):
    x = d.pick(has_channels)
    channels, axes, inner = x.size(1), x.rank - 2, d.one_of(16, 24, 32)
    first = d.part(f"nn.Conv{axes}d({channels}, {inner}, 3, padding=1)")
    second = d.part(f"nn.Conv{axes}d({inner}, {channels}, 3, padding=1)")
    norm = d.part(f"used(nn.BatchNorm{axes}d({channels}))")
    y = d.name()
    d.do(f"{y} = {norm}({second}({d.one_of(*ACTIVATIONS[:-1]).format(f'{first}({x})')}))")
    d.do(d.one_of(f"{y} += {x}", f"{y} = {x} + {y}", f"{y} = {y}.relu() + {x}", f"{y} = ({y} + {x}).relu_()"))
    d.offer(y)


def transposed_convolution(d):
    x = d.pick(has_channels)
    stride = d.one_of(1, 2, 2, 3)
    window = f"{d.one_of(1, 2, 3, 4)}, {stride}, {d.one_of(0, 1)}, {d.random.randrange(stride)}"
    if x.size(1) % 2 == 0 and d.one_of(True, False, False):  # left to libtorch
        d.let(f"{d.part(f'nn.ConvTranspose{x.rank - 2}d({x.size(1)}, 8, {window}, groups=2)')}({x})")
        return
    apply_shared(d, d.part(f"nn.ConvTranspose{x.rank - 2}d({x.size(1)}, {d.one_of(*WIDTHS)}, {window})"), x)


def linear(d):
    x = d.pick(has_features)
    inputs, outputs = x.size(-1), d.one_of(x.size(-1), *WIDTHS, 130)
    if d.one_of(True, True, False):
        apply_shared(d, d.part(f"nn.Linear({inputs}, {outputs}, bias={d.one_of(True, False)})"), x)
        return
    weight = d.part(f"nn.Parameter(torch.randn({inputs}, {outputs}) / {inputs}**0.5)")
    bias = d.part(f"nn.Parameter(torch.randn({outputs}))")
    added = f"torch.addmm({bias}, {x}.reshape(-1, {inputs}), {weight}, alpha={d.one_of(1, 1, 2)})"
    d.let(d.one_of(f"{x} @ {weight}", added, f"F.linear({x}, {weight}.t(), {bias})"))


def sibling_linears(d):
    x = d.pick(has_features)
    for _ in range(d.one_of(2, 3)):
        d.let(f"{d.part(f'nn.Linear({x.size(-1)}, {d.one_of(*WIDTHS)})')}({x})")


def shared_layer(d):
    if not d.shared:
        raise Unsuitable
    layer, rank, channels, features = d.one_of(*d.shared)
    d.let(f"{layer}({d.pick(lambda v: (v.rank, v.size(1), v.size(-1)) == (rank, channels, features))})")


def activation(d):
    d.let(d.one_of(*ACTIVATIONS).format(d.pick()))


def arithmetic(d):
    x = d.pick()
    other = d.pick(lambda v: v.shapes == x.shapes and v != x) if d.one_of(True, False) else x
    axis = d.random.randrange(x.rank)
    other = d.one_of(other, other, f"{other}.mean({axis}, keepdim=True)", "0.5", f"{other}[0]")
    d.let(
        d.one_of(f"{x} + {other}", f"{other} + {x}", f"{x} * {other}", f"{x} - {other}", f"{x}.add({other}, alpha=2)")
    )


def channel_map(d):
    x = d.pick(has_channels)
    shape = (x.size(1), 1, 1)[: x.rank - 1]
    if d.one_of(True, False):
        d.let(f"{d.part(f'used(nn.BatchNorm{x.rank - 2}d({x.size(1)}))')}({x})")
    else:
        d.let(f"{x} {d.one_of('*', '+', '-', '/')} {d.part(f'torch.rand({shape}) + 0.5', buffer=True)}")


def pooling(d):
    x = d.pick(has_channels)
    axes = x.rank - 2
    window = f"{d.one_of(2, 3)}, {d.one_of(1, 2)}, {d.one_of(0, 1)}, ceil_mode={d.one_of(True, False)}"
    d.let(
        d.one_of(
            f"F.max_pool{axes}d({x}, {window})",
            f"F.avg_pool{axes}d({x}, {window}, count_include_pad={d.one_of(True, False)})",
            f"F.adaptive_avg_pool{axes}d({x}, {d.one_of(1, 2)})",
            f"{x}.mean({[2, 3][:axes]}, keepdim={d.one_of(True, False)})",
            f"F.interpolate({x}, scale_factor={d.one_of(2.0, 1.5)})",
            f"F.interpolate({x}, scale_factor={d.one_of(2.0, 1.5)}, mode={('linear', 'bilinear')[axes - 1]!r})",
            f"F.pad({x}, {[d.one_of(0, 1, 2) for _ in range(2 * axes)]}, value={d.one_of(0.0, 0.0, 1.0)})",
        )
    )


def concatenation(d):
    x = d.pick()
    other = d.pick(lambda v: [(s[0], s[2:]) for s in v.shapes] == [(s[0], s[2:]) for s in x.shapes])
    d.let(f"torch.cat([{x}, {other}], 1)")


def normalisation(d):
    x = d.pick()
    if x.size(-1) and d.one_of(True, False):
        d.let(f"{d.part(f'nn.LayerNorm({x.size(-1)}, elementwise_affine={d.one_of(True, False)})')}({x})")
    else:
        d.let(f"{x}.softmax({d.random.randrange(-x.rank, x.rank)})")


def left_to_libtorch(d):
    """These may now be given another layout."""
    spellings = (
        *(
            "F.group_norm({}, 1)",
            "F.instance_norm({})",
            "F.prelu({}, torch.ones(1) / 4)",
            "{}.cumsum(1)",
            "{}.flip(-1)",
        ),
        *("{}.roll(1, 1)", "{}.unfold(-1, 1, 1)[..., 0]", "{}.sort(1)[0]", "{}.amax(1, True)", "{}.log_softmax(1)"),
        *("torch.where({0} > 0, {0}, {0} / 2)", "torch.stack([{0}, {0}]).sum(0)", "F.normalize({})", "F.softplus({})"),
        *("torch.einsum('nc...,nc...->nc...', [{0}, {0}])", "{0} + int({0}.is_contiguous())"),
        *("{0}.as_strided([2, 2], [1, 2])", "{0} + ({0}.detach().sum(-1, True) > 1e9).long()"),
    )
    d.let(d.one_of(*spellings).format(d.pick(lambda v: v.rank > 2)))


def recurrent(d):
    x = d.pick(is_sequence)
    kind, size = d.one_of("LSTM", "LSTM", "GRU", "RNN"), d.one_of(5, 16, 19)
    options = ", ".join(f"{name}={d.one_of(True, False)}" for name in ("bias", "batch_first", "bidirectional"))
    extra = {"LSTM": d.one_of("", "", ", proj_size=4"), "GRU": "", "RNN": d.one_of("", ", nonlinearity='relu'")}[kind]
    layer = d.part(f"nn.{kind}({x.size(-1)}, {size}, {d.one_of(1, 2)}, {options}{extra})")
    y, state = d.name(), d.name()
    d.do(f"{y}, {state} = {layer}({x})")
    if d.one_of(True, False):
        d.do(f"{y}, _ = {layer}({x}, {state})")
    d.let(f"{state}[1]" if kind == "LSTM" else state)
    d.offer(y)


def cell_loop(d):
    x = d.pick(is_sequence)
    kind, state = d.one_of("LSTM", "GRU", "RNN"), d.name()
    cell = d.part(f"nn.{kind}Cell({x.size(-1)}, {d.one_of(4, 9)})")
    steps = f"{x}.size(1)" if d.scripted else min(3, *(shape[1] for shape in x.shapes))
    d.do(f"{state} = {cell}({x}[:, 0])", f"for t in range({steps}):", f"    {state} = {cell}({x}[:, t], {state})")
    d.let(f"{state}[0]" if kind == "LSTM" else state)


def attention(d):
    x = d.pick(is_sequence)
    heads, width, (q, k, v, seen) = d.one_of(1, 2, 3), d.one_of(4, 8, 10), (d.name() for _ in range(4))
    for name in (q, k, v):
        layer = d.part(f"nn.Linear({x.size(-1)}, {heads * width})")
        d.do(f"{name} = {layer}({x}).unflatten(2, [{heads}, {width}]).transpose(1, 2)")
    # By position, since a mask from computed values would flip with their last digit.
    place = f"torch.arange({x}.size(1))"
    d.do(
        f"{seen} = "
        + d.one_of(f"{place}[None] % 3 != 1", f"{place}[:, None] >= {place}", f"{place}[:, None] > {place}")
    )
    scores = f"{q} @ {k}.transpose(-1, -2)"
    y = d.one_of(
        f"F.scaled_dot_product_attention({q}, {k}, {v}, is_causal={d.one_of(True, False)})",
        f"F.scaled_dot_product_attention({q}, {k}, {v}, {seen}, scale=0.3)",
        f"F.scaled_dot_product_attention({q}, {k}, {v}, {seen} * 2.0)",
        f"({scores} / 3.0).softmax(-1) @ {v}",
        f"({scores} * 0.3 + {seen} * 2.0).softmax({d.one_of(-1, 3, 2)}) @ {v}",
        f"({scores}).masked_fill(~{seen}, {d.one_of('-1e9', '-1e9', '-torch.inf')}).softmax(-1) @ {v}",
        f"({scores}).tanh() @ {v}",
    )
    d.let(f"({y}).transpose(1, 2).flatten(2)")


def transformer(d):
    x = d.pick(lambda v: is_sequence(v) and v.size(-1) % 4 == 0)
    if d.one_of(True, False):
        options = f"activation={d.one_of('relu', 'gelu')!r}, batch_first=True, norm_first={d.one_of(True, False)}"
        d.let(f"{d.part(f'nn.TransformerEncoderLayer({x.size(-1)}, 2, 20, {options})')}({x})")
    else:
        layer = d.part(f"nn.MultiheadAttention({x.size(-1)}, 2, batch_first={d.one_of(True, False)})")
        d.let(f"{layer}({x}, {x}, {x}, need_weights={d.one_of(True, False)})[0]")


WEIGHTS = {
    **{convolution: 8, residual_block: 4, transposed_convolution: 2, linear: 7, sibling_linears: 2, shared_layer: 3},
    **{activation: 7, arithmetic: 5, channel_map: 3, pooling: 4, concatenation: 2, normalisation: 3},
    **{recurrent: 3, cell_loop: 1, attention: 3, transformer: 1, left_to_libtorch: 4},
}
