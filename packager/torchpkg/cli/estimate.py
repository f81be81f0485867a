import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

from torchpkg.cli.common import EXISTING_FILE, json_option, sdk_option, show, table
from torchpkg.estimation.chip import chip_names, load_chip
from torchpkg.estimation.kernels import PRECISIONS

if TYPE_CHECKING:
    from torchpkg.estimation.estimate import Estimate

_SHOWN = 10


@click.command("estimate")
@click.argument("model", type=EXISTING_FILE)
@click.option("--chip", "names", multiple=True, required=True, metavar="NAME|FILE", help=f"{', '.join(chip_names())}.")
@click.option("--threads", type=click.IntRange(min=1), default=1, show_default=True, metavar="N")
@click.option("--precision", type=click.Choice(PRECISIONS), default="fp32", show_default=True)
@click.option("--input", "inputs", multiple=True, metavar="[NAME=]SHAPE", help="Such as 1x3x224x224.")
@sdk_option
@click.option(
    "-o", "--output", type=click.Path(file_okay=False, path_type=Path), metavar="DIR", help="[default: MODEL.estimate]"
)
@json_option
def command(
    model: Path,
    names: tuple[str, ...],
    threads: int,
    precision: str,
    inputs: tuple[str, ...],
    sdk_folder: Path | None,
    output: Path | None,
    as_json: bool,
) -> None:
    """Estimate a model's latency under torchrun-cpp, on a chip that you need not have.

    A .pt2 or TorchScript MODEL is run once, on any SDK, and its plan's steps are counted. ONNX needs no SDK.
    """
    from torchpkg.estimation.estimate import estimate, read_workload  # ONNX is slow to import
    from torchpkg.estimation.files import write_files

    chips = [load_chip(name) for name in names]
    workload = read_workload(model, inputs, sdk_folder)
    estimates = [estimate(workload, chip, threads, precision) for chip in chips]
    output = output or Path(f"{model.stem}.estimate")
    uncosted = list(dict.fromkeys(operator for each in estimates for operator in each.uncosted))
    alarms = [f"Not costed: {each.name} ({each.kind}): {each.reason}" for each in uncosted[:_SHOWN]]
    if len(uncosted) > _SHOWN:
        alarms.append(f"Not costed: {len(uncosted) - _SHOWN} more, which --json lists")
    documents = []
    for number, each in enumerate(estimates, 1):
        plain_name = re.sub(r"[^\w-]", "_", each.timeline.machine.chip.name)[:60]
        folder = output / f"{number}-{plain_name}" if len(chips) > 1 else output
        write_files(folder, each.timeline, each.headline, alarms, inputs=[model, *map(Path, names)])
        documents.append({"model": str(model), "output": str(folder.absolute()), **each.as_json()})
    body = _one(estimates[0]) if len(chips) == 1 else _several(estimates)
    text = "\n".join(
        [body, "", *alarms, f"This is an estimate, not a measurement. Its tables, trace and page are in {output}."]
    )
    show(
        {**documents[0], "chips": [{k: v for k, v in d.items() if k != "operators"} for d in documents]}, text, as_json
    )


def _one(estimate: "Estimate") -> str:
    timeline, total = estimate.timeline, estimate.timeline.seconds
    slowest = sorted(timeline.events, key=lambda event: -event.seconds)[:_SHOWN]
    operators = [
        (e.name[-60:], e.kind, f"{1000 * e.seconds:.3g}", f"{e.seconds / total:.1%}", e.bound) for e in slowest
    ]
    kinds = [(kind, f"{1000 * u.seconds:.3g}", f"{u.seconds / total:.1%}") for kind, u in timeline.by_kind().items()]
    machine = timeline.machine
    parts = [
        f"{timeline.title} on {machine.chip.name}, {machine.threads} thread(s): {estimate.headline}",
        table([("Kind", "ms", "Share"), *kinds[:_SHOWN]]),
        table([("Slowest operators", "Kind", "ms", "Share", "Bound by"), *operators]),
    ]
    return "\n\n".join(parts)


def _several(estimates: list["Estimate"]) -> str:
    rows = []
    for each in estimates:
        bounds: dict[str, float] = {}
        for event in each.timeline.events:
            bounds[event.bound] = bounds.get(event.bound, 0) + event.seconds
        machine, mostly = each.timeline.machine, max(bounds, key=bounds.__getitem__, default="-")
        rows.append((machine.chip.name, str(machine.threads), each.headline, mostly))
    return table([("Chip", "Threads", "Latency", "Mostly bound by"), *rows])
