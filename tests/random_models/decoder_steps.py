"""The parts of a language model, as its patterns expect them and nearly so."""

from random_models.layer_steps import has_features, is_sequence


def rms_norm(d):
    x = d.pick(has_features)
    square = d.one_of(f"{x}.pow(2)", f"{x}.square()", f"({x} * {x})", f"{x}.float().pow(2)", f"{x}.pow(4)")
    mean = f"({square}.mean({d.one_of(-1, -1, -1, 0)}, keepdim=True) + 0.01)"
    normed = d.let(d.one_of(f"{x} * {mean}.rsqrt()", f"{mean}.pow(-0.5) * {x}", f"{x} / {mean}.sqrt()"))
    shape = d.one_of(x.size(-1), x.size(-1), 1, (1, x.size(-1)))
    d.let(f"{d.part(f'nn.Parameter(torch.randn({shape}))')} * {normed}")


def rotary(d):
    x = d.pick(lambda v: v.rank > 1 and v.size(-1) and v.size(-1) > 1)
    half = x.size(-1) // 2
    shapes = [d.one_of(x.size(-1), x.size(-1), 1) for _ in range(2)]
    cosines, sines = (d.part(f"torch.rand({shape}) + 0.5", buffer=True) for shape in shapes)
    turned = d.one_of(*[f"[-{x}[..., {half}:], {x}[..., :{half}]], -1"] * 3, f"[-{x}[1:], {x}[:1]], 0")
    d.let(f"{x} * {cosines} + torch.cat({turned}) * {sines}")


def gated(d):
    x, width = d.pick(has_features), d.one_of(8, 17, 64)
    activation = d.one_of("F.silu", "F.gelu", "F.relu", "torch.sigmoid")
    if d.one_of(True, False):
        gate, up = (d.part(f"nn.Linear({x.size(-1)}, {each})") for each in (width, d.one_of(width, width, 1)))
        d.let(f"{activation}({gate}({x})) * {up}({x})")
    else:
        both = d.let(f"{d.part(f'nn.Linear({x.size(-1)}, {2 * width})')}({x})")
        d.let(f"{both}[..., {width}:] * {activation}({both}[..., :{width}])")


def spelled_gelu(d):
    x = d.pick()
    d.let(
        f"0.5 * {x} * (1.0 + torch.tanh(0.7978845608028654 * ({x} + 0.044715 * torch.pow({x}, {d.one_of(3.0, 1.0)}))))"
    )


def cached_attention(d):
    x, (q, k, v, seen) = d.pick(is_sequence), (d.name() for _ in range(4))
    for name, heads in ((q, 4), (k, 2), (v, 2)):
        layer = d.part(f"nn.Linear({x.size(-1)}, {heads * 8})")
        d.do(f"{name} = {layer}(torch.cat([{x}[:1, :1], {x}[:1, -1:]], 1)).unflatten(2, [{heads}, 8]).transpose(1, 2)")
    for name in (k, v):
        cache, positions = d.part("torch.zeros(1, 2, 70, 8)", buffer=True), f"torch.arange({name}.size(2)) + 3"
        d.do(d.one_of(f"{cache}.index_copy_(2, {positions}, {name})", f"{cache}[:, :, {positions}] = {name}"))
        repeated = d.one_of(
            *[f"{cache}[:, :, None].expand(1, 2, 2, 70, 8).reshape(1, 4, 70, 8)"] * 3,
            f"{cache}.repeat_interleave(2, 1)",
            f"{cache}[:, None].expand(1, 2, 2, 70, 8).reshape(1, 4, 70, 8)",
        )
        d.do(f"{name} = {repeated}")
    if d.one_of(True, False, False):
        d.do(f"{cache}.mul_(0.5)")
    d.do(f"{seen} = (torch.arange(70)[None] < 6) & (torch.arange(70) > {d.one_of(-1, 1)})")
    scores = f"{q} @ {k}.transpose(2, 3)"
    y = d.one_of(
        f"F.scaled_dot_product_attention({q}, {k}, {v}, {seen})",
        f"({scores} * 0.3).masked_fill(~{seen}, {d.one_of('-1e9', '-2.0', '-torch.inf')}).softmax(-1) @ {v}",
        f"(({scores} * 0.3 / 2.0).tanh() * 2.0 - ~{seen} * 1e9).softmax(-1) @ {v}",
    )
    d.let(f"({y}).transpose(1, 2).flatten(2)")


WEIGHTS = {rms_norm: 2, rotary: 2, gated: 2, spelled_gelu: 1, cached_attention: 2}
