import math
from collections import Counter
from pathlib import Path
from typing import Any

import click

from torchpkg._native import PRECISIONS
from torchpkg.cli.common import (
    EXISTING_FILE,
    EXISTING_FOLDER,
    NEW_FILE,
    PATH,
    input_option,
    json_option,
    sdk_option,
    show,
    table,
)
from torchpkg.cli.mode_option import mode_option
from torchpkg.system.progress import log

_SHOWN_LAYERS = 5


@click.command("optimize")
@click.argument("model", type=PATH)
@click.option("-o", "--output", type=NEW_FILE, required=True, metavar="MODEL.plan")
@sdk_option
@input_option
@click.option("--method", metavar="NAME", help="The one that --input is for. All are saved. [default: forward]")
@click.option("--precision", type=click.Choice(PRECISIONS), help="[default: fp32]")
@click.option("--calibrate", type=EXISTING_FOLDER, metavar="DIR", help="Samples, from which int8 takes its scales.")
@click.option("--keep-fp32", default="", metavar="A,B,...", help="Layers that stay in fp32.")
@click.option("--config", type=EXISTING_FILE, help="Take the precision and the rewrites that `torchpkg tune` found.")
@click.option("--cpu", metavar="NAME", help="Lay the weights out for this CPU, such as pi4. The plan runs on any.")
@click.option("--standalone", is_flag=True, help="Fail unless the plan needs no libtorch, and name what is in the way.")
@mode_option
@click.option("--load-library", "libraries", multiple=True, type=EXISTING_FILE, help="Operators that the model calls.")
@json_option
def command(model: Path, output: Path, sdk_folder: Path | None, keep_fp32: str, as_json: bool, **options: Any) -> None:
    """Save a model as a plan, which starts at once, and usually needs no libtorch."""
    from torchpkg.optimizing.run import optimize  # NumPy is slow to import

    report = optimize(model, output, sdk_folder, keep_fp32=keep_fp32.split(",") if keep_fp32 else (), **options)
    show(report, _describe(report), as_json)
    for warning in report["warnings"]:
        log.warning("%s", warning["message"])


def _describe(report: dict[str, Any]) -> str:
    optimization = report["optimization"]
    layers = [layer for layer in optimization["layers"] if layer["kernel"] != "general"]
    between = Counter(layer["operation"] for layer in optimization["layers"] if layer["kernel"] == "general")
    errors = (optimization["relative_error"], optimization["max_abs_error"])
    relative, largest = (math.inf if error is None else error for error in errors)  # JSON has no infinity
    facts = [
        ("Plan", f"{report['plan']}: {report['bytes'] / 1e6:.1f} MB, laid out for {report['cpu']}"),
        ("Methods", "; ".join(report["methods"].values())),
        ("Other steps", ", ".join(f"{count} {name}" for name, count in between.most_common()) or "none"),
        ("Precision", optimization["precision"]),
        ("Error", f"{relative:.3g} relative to plain libtorch, and at most {largest:.3g} in one element"),
        *(_calibration(report["calibration"]) if "calibration" in report else ()),
        ("Standalone", _verdict(report)),
    ]
    rows = [(layer["name"], layer["operation"], "x".join(map(str, layer["shape"]))) for layer in layers]
    return f"{table([('Layer', 'Step', 'Output'), *rows])}\n\n{table(facts)}" if rows else table(facts)


def _calibration(calibration: dict[str, Any]) -> list[tuple[str, str]]:
    dataset, layers = calibration["dataset"], calibration["layers"][:_SHOWN_LAYERS]
    worst = math.inf if dataset["max_relative_error"] is None else dataset["max_relative_error"]
    return [
        ("Calibrated", f"{calibration['int8_tensors']} tensors stay in int8, by {dataset['samples']} samples"),
        (
            "On those",
            f"{dataset['metric']} {dataset['value']:.6f} against fp32, and a relative error of at most {worst:.3g}",
        ),
        ("Losing most", ", ".join(f"{layer['name']} {layer['relative_error']:.2g}" for layer in layers) or "none"),
    ]


def _verdict(report: dict[str, Any]) -> str:
    if report["standalone"]:
        return "yes: it needs no libtorch"
    obstacles = ", ".join(report["obstacles"])
    if report["carries_model"]:
        return f"no: it carries the model's own file, and starts no sooner than that. In the way: {obstacles}"
    return f"no: it needs libtorch for {obstacles}"
