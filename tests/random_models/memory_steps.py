"""Steps that give memory a second name, write to it, keep it between calls, or decide what runs."""

from random_models.draft import Unsuitable
from random_models.layer_steps import ACTIVATIONS, has_channels, has_features

# Whether some of these are a view or a copy depends on the layout.
ALIASES = (
    *("{}.flatten(1)", "{}.reshape(-1, 1)", "{}.contiguous()", "{}.transpose(1, -1)", "{}[:, ::2]", "{}[..., 1:]"),
    *("{}.chunk(2, 1)[0]", "{}.detach()", "{}.float()", "{0}.type_as({0})", "F.dropout({}, 0.5, False)", "{}[:1]"),
    *("{0}.view({0}.size(0), -1)", "{}.transpose(0, 1).flatten(1)", "{}.narrow(1, 0, 1)", "{}.select(0, 0)[None]"),
)
# All are continuous, so that a last digit changes only last digits.
WRITES = (
    *("{}.mul_(2)", "{}.add_(1)", "{}.relu_()", "{}.sigmoid_()", "{}.clamp_(-0.2, 0.3)", "{}.div_(3)", "{}[0] = 0.5"),
    *("{0}[{0} > 0.1] = 0.1", "F.leaky_relu({}, 0.5, True)", "F.hardswish({}, True)", "{}[:, 0].zero_()"),
)


def view(d):
    d.let(d.one_of(*ALIASES, "torch.atleast_2d({})", "{}.clone()", "{}.double().float()").format(d.pick()))


def swap_image_and_sequence(d):
    x = d.pick(lambda v: v.rank in (3, 4))
    spellings = ("{}.flatten(2).transpose(1, 2)", "{}.permute(0, 2, 3, 1)", "{}[:, :, 0]", "{}.transpose(2, 3)")
    d.let(d.one_of(*spellings if x.rank == 4 else ("{}.transpose(1, 2)", "{}.transpose(1, 2).unsqueeze(2)")).format(x))


def write(d):
    x = d.pick()
    target = d.let(d.one_of(*ALIASES).format(x)) if d.one_of(True, True, False) else x
    d.do(d.one_of(*WRITES).format(target))
    d.let(d.one_of(f"{x}", f"{x} + 1", f"{target}"))


def accumulate(d):
    x = d.pick()
    other = d.pick(lambda v: v.shapes == x.shapes and v != x)
    d.do(d.one_of(f"{x} += {other} * 1", f"{x} *= {other}.tanh()", f"{x}.copy_({other} + 1)"))
    d.let(x)


def write_through_container(d):
    x, box = d.pick(), d.name("box")
    made, item = d.one_of(
        ((f"{box} = [{x} + 1]", f"{box}.append({x})"), f"{box}[1]"),
        ((f"{box} = {{'a': {x} + 1}}", f"{box}['b'] = {x}"), f"{box}['b']"),
        ((f"{box} = ({x}, 1)",), f"{box}[0]"),
    )
    d.do(*made, d.one_of(*WRITES).format(item))
    d.let(x)


def same_shaped_layer(d, x):
    if has_channels(x) and not (has_features(x) and d.one_of(True, False)):
        return d.part(f"nn.Conv{x.rank - 2}d({x.size(1)}, {x.size(1)}, 3, padding=1)")
    return d.part(f"nn.Linear({x.size(-1)}, {x.size(-1)})")


def branch(d):
    if not d.scripted:
        raise Unsuitable
    x, y = d.pick(lambda v: has_channels(v) or has_features(v)), d.name()
    condition = d.one_of(f"bool({d.arguments[0]}.flatten()[0] > 0.01)", f"{x}.size(0) > 1")
    otherwise = d.one_of(f"{x}", f"{x}.mul_(2)", f"{same_shaped_layer(d, x)}({x}).relu_()")
    d.do(f"if {condition}:", f"    {y} = {same_shaped_layer(d, x)}({x})", "else:", f"    {y} = {otherwise}")
    d.offer(y)


def loop(d):
    x, y = d.pick(lambda v: has_channels(v) or has_features(v)), d.name()
    layer = same_shaped_layer(d, x)
    body = d.one_of(
        [f"{y} = {layer}({y}) + {x}"],
        [f"{y} += {layer}({y})"],
        [f"{y} = {layer}({y})", f"{y} = {d.one_of(*ACTIVATIONS).format(y)}"],
        [f"{y}.flatten(1).mul_(0.5)", f"{y} = {layer}({y})"],
        [f"{y} = {y} + {layer}({x})", f"{x}.mul_(0.5)"],
    )
    count = f"{x}.size(0) % 3" if d.scripted and d.one_of(True, False) else 2
    d.do(f"{y} = {x}", f"for _ in range({count}):", *(f"    {line}" for line in body))
    d.offer(y)


def constant(d):
    """A weight as an answer, or a tensor that looks constant and is written to."""
    x = d.pick(has_features)
    weight = d.part(f"torch.randn(1, {x.size(-1)})", buffer=True)
    y = d.let(d.one_of(weight, f"{weight} * 2", f"torch.ones(1, {x.size(-1)})", f"{weight}.clone()"))
    if d.body[-1] != f"{y} = {weight}":
        d.do(f"{y} += {x}.flatten(0, -2)[:1]")


def state(d):
    x = d.pick(has_features)
    kept, latest = d.part(f"torch.zeros({x.size(-1)})", buffer=True), f"{x}.flatten(0, -2)[0]"
    updates = [f"{kept}.add_({latest})", f"{kept}[:1].add_(1)", f"{kept}.detach().mul_(0.5)"]
    y = d.let(f"{x} + {kept}")
    d.do(d.one_of(*updates, *[f"{kept} = {latest}"] * 2 * d.scripted))
    d.let(d.one_of(y, f"{kept}[None]"))


WEIGHTS = {
    **{view: 5, swap_image_and_sequence: 5, write: 6, accumulate: 2, write_through_container: 1},
    **{branch: 3, loop: 2, constant: 1, state: 0.7},
}
