from pathlib import Path
from typing import Any

import click

from torchpkg._native import USUAL_SHARE
from torchpkg.cli.common import EXISTING_FILE, NEW_FILE, Positive, input_option, json_option, sdk_option, show
from torchpkg.cli.search_options import check_output, coverage, outcome_json, search_options
from torchpkg.runner.files_read import files_of_inputs
from torchpkg.sdk.folder import Sdk
from torchpkg.system.output_file import write_output
from torchpkg.system.user_files import read_document
from torchpkg.tuning.journal import Trial
from torchpkg.tuning.search import Limits, Strategy


@click.command("tune-kernel", context_settings={"show_default": True})
@click.argument("source", type=EXISTING_FILE)
@click.option("--configs", "configs_file", required=True, type=EXISTING_FILE, help="A list or a space: JSON or TOML.")
@sdk_option
@click.option("--operator", metavar="NAME", help="[default: the one that SOURCE registers; with none, it is a program]")
@input_option
@click.option("--reference", metavar="NAME", help="Check against this operator.  [default: SOURCE as it is]")
@click.option(
    "--tolerance", type=click.FloatRange(min=0), default=USUAL_SHARE, help="As a share of the answer's scale."
)
@click.option("--script", type=EXISTING_FILE, help="Build each variant by SCRIPT SOURCE OUTPUT.")
@click.option("--flag", "flags", multiple=True, metavar="FLAG", help="For the compiler.")
@click.option("--threads", type=click.IntRange(min=1), metavar="N", help="For the operator.")
@click.option("--timeout", type=Positive(86400), default=60, metavar="SECONDS", help="After which a run has hung.")
@click.option("-j", "--jobs", type=click.IntRange(min=1), metavar="N", help="Compilers to run at once.")
@search_options(budget=600, trial_seconds=0.2)
@click.option("--apply", is_flag=True, help="Write the winner into SOURCE.")
@click.option("-o", "--output", type=NEW_FILE, help="[default: SOURCE's name with .tuning.csv, in this folder]")
@json_option
def command(
    source: Path,
    configs_file: Path,
    sdk_folder: Path | None,
    operator: str | None,
    inputs: tuple[str, ...],
    reference: str | None,
    script: Path | None,
    budget: float,
    trials: int | None,
    strategy: Strategy,
    fresh: bool,
    apply: bool,
    output: Path | None,
    as_json: bool,
    **options: Any,
) -> int:
    """Find the fastest values for the lines of a C++ file that are marked `// tunable`."""
    from torchpkg.tuning import kernel  # NumPy is slow to import
    from torchpkg.tuning.kernel_configs import FORMS, parse_configs

    configs = parse_configs(read_document(configs_file, FORMS), str(configs_file))
    output = output or Path(f"{source.stem}.tuning.csv")
    check_output(output, source, configs_file, *filter(None, [script]), *files_of_inputs(inputs or configs.inputs))
    request = kernel.KernelRequest(
        source=source,
        configs=configs,
        sdk=Sdk.open(sdk_folder),
        operator=operator or configs.operator or kernel.operator_in(kernel.read_source(source)),
        inputs=inputs or configs.inputs,
        reference=reference or configs.reference,
        script=script.absolute() if script else None,
        **options,
    )

    def report(number: int, trial: Trial) -> None:
        click.echo(kernel.trial_line(number, trial).encode(errors="replace"), err=as_json)

    limits = Limits(budget=budget, trials=trials, strategy=strategy)
    outcome, tuned = kernel.tune_kernel(request, limits, report, fresh=fresh)
    write_output(output, kernel.trials_csv(outcome.trials))
    applied = bool(tuned and apply and tuned.apply())
    lines = ["No variant gave the right answer."]
    if tuned:
        lines = [
            f"Best config: No.{tuned.number}",
            f"It takes {tuned.microseconds:.3f} us, and is {tuned.over_median:.2f}x as fast as the median variant.",
            outcome.verdict,
            *([f"Wrote it into {source}." if applied else f"{source} is faster as it is."] if apply else []),
        ]
    document = {
        "output": str(output.absolute()),
        "config": tuned and tuned.config,
        "over_median": tuned and tuned.over_median,
        "applied": applied,
        **outcome_json(outcome, "us"),
    }
    show(document, "\n".join([*lines, f"{coverage(outcome)} They are in {output}."]), as_json)
    return 0 if tuned else 1
