import shlex
import time
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from torchpkg.cli.common import (
    EXISTING_FILE,
    EXISTING_FOLDER,
    NEW_FILE,
    PATH,
    Positive,
    host_option,
    input_option,
    json_option,
    show,
)
from torchpkg.cli.mode_option import mode_option
from torchpkg.cli.search_options import check_output, coverage, outcome_json, search_options
from torchpkg.remote import board_or_none
from torchpkg.runner.files_read import files_of_inputs
from torchpkg.runner.plans import refuse_plan
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.launch import HERE
from torchpkg.system.output_file import write_output
from torchpkg.system.progress import log
from torchpkg.tuning.config_file import cpp_lines, encode
from torchpkg.tuning.journal import Trial
from torchpkg.tuning.search import Limits, Strategy

if TYPE_CHECKING:
    from torchpkg.tuning.model import ModelRequest, TunedModel


@click.command("tune", context_settings={"show_default": True})
@click.argument("model", type=EXISTING_FILE)
@click.option("--sdk", "folders", multiple=True, type=PATH, metavar="DIR", help="Several: the BLAS is searched too.")
@input_option
@click.option("--method", default="forward")
@mode_option
@click.option("--seed", type=click.IntRange(0, 2**31), default=0, help="For random inputs, and for the search.")
@click.option("--load-library", "libraries", multiple=True, type=EXISTING_FILE, help="Custom operators.")
@click.option("--aim", type=click.Choice(["p50", "p99", "throughput"]), default="p50")
@click.option("--max-error", type=Positive(1e6), help="Try lower precisions too, up to this relative error.")
@click.option("--dataset", type=EXISTING_FOLDER, metavar="DIR", help="Judge --max-error on each of its samples.")
@host_option
@search_options(budget=300, trial_seconds=0.5)
@click.option("-o", "--output", type=NEW_FILE, help="[default: MODEL's name with .tuned.json, in this folder]")
@json_option
def command(
    folders: tuple[Path, ...],
    budget: float,
    trials: int | None,
    strategy: Strategy,
    fresh: bool,
    output: Path | None,
    host: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Find the fastest settings for a model, and write them for torchrun-cpp --config."""
    started = time.monotonic()
    from torchpkg.tuning.model import ModelRequest, tune_model  # NumPy is slow to import

    if options["dataset"] and options["max_error"] is None:
        raise click.UsageError("--dataset judges lower precisions, which only --max-error allows.")
    refuse_plan(options["model"], "tune")
    request = ModelRequest(sdks=[Sdk.open(folder) for folder in folders or [None]], **options)
    output = output or Path(f"{request.model.stem}.tuned.json")
    check_output(output, request.model, *request.libraries, *files_of_inputs(request.inputs))

    def report(number: int, trial: Trial) -> None:
        result = f"{trial.cost:.4g} ms" if trial.cost else f"{trial.status} ({' '.join(trial.detail.split())})"
        settings = " ".join(f"{name}={value}" for name, value in trial.config.items())
        log.info("[%.0f of %.0f s] No.%d: %s, %s", time.monotonic() - started, budget, number, result, settings)

    limits = Limits(budget=budget, trials=trials, strategy=strategy, seed=request.seed)
    with board_or_none(host) as board:
        tuned = tune_model(replace(request, launcher=board or HERE), limits, report, fresh=fresh, started=started)
    write_output(output, encode(tuned.document))
    document = {
        "output": str(output.absolute()),
        "sdk": str(tuned.settings.sdk.path),
        "host": host,
        "keep_fp32": tuned.kept_in_fp32,
        "config": tuned.document,
        "shell": tuned.shell,
        "cpp": cpp_lines(tuned.settings, output),
        **outcome_json(tuned.outcome, "ms"),
    }
    show(document, _describe(tuned, request, output, host), as_json)


def _describe(tuned: "TunedModel", request: "ModelRequest", output: Path, host: str | None) -> str:
    outcome, settings, model, aim = tuned.outcome, tuned.settings, request.model, request.aim
    unit = "ms for each call, over all streams" if aim == "throughput" else f"ms at {aim}"
    lines = [coverage(outcome), f"Best: No.{outcome.best}, {outcome.best_cost:.4g} {unit}. {outcome.verdict}", ""]
    if not outcome.gains:
        return "\n".join([*lines, f"Keep the defaults. {output} sets nothing."])
    run = shlex.join(["torchrun-cpp", str(model), "--sdk", str(settings.sdk.path), "--config", str(output), "--bench"])
    run += f" --mode {request.mode}" if request.mode else ""
    run += f" --host {shlex.quote(host)}" if host else ""
    lines += [f"Wrote {output}: {settings.options}", f"  {run}", "", "In your own program, before it starts:"]
    lines += [f"  {line}" for line in tuned.shell]
    return "\n".join([*lines, "and in its code:", *(f"  {line}" for line in cpp_lines(settings, output))])
