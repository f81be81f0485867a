"""What `tune` and `tune-kernel` share."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from torchpkg.cli.common import Positive
from torchpkg.system import output_file

if TYPE_CHECKING:
    from torchpkg.tuning.search import Outcome

Function = TypeVar("Function", bound=Callable[..., Any])


def search_options(budget: float, trial_seconds: float) -> Callable[[Function], Function]:
    options = [
        click.option("--budget", type=Positive(1e7), default=budget, metavar="SECONDS", help="For the whole command."),
        click.option("--trials", type=click.IntRange(min=1), metavar="N", help="Stop the search after this many."),
        click.option("--strategy", type=click.Choice(["auto", "exhaustive", "optuna"]), default="auto"),
        click.option("--trial-seconds", type=Positive(3600), default=trial_seconds, help="For each measurement."),
        click.option("--fresh", is_flag=True, help="Forget the trials of earlier runs."),
    ]

    def decorate(function: Function) -> Function:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


def check_output(output: Path, *inputs: Path) -> None:
    """Before the search, not after it."""
    output_file.check_output(output, inputs)
    output.parent.mkdir(parents=True, exist_ok=True)


def coverage(outcome: "Outcome") -> str:
    resumed = f", {outcome.resumed} of them in an earlier run" if outcome.resumed else ""
    rest = "" if len(outcome.trials) == outcome.size else " The same command goes on from here."
    return f"Tried {len(outcome.trials)} of {outcome.size or 'very many'} configurations{resumed}.{rest}"


def outcome_json(outcome: "Outcome", unit: str) -> dict[str, Any]:
    trials = [
        {"number": number, "config": trial.config, "status": trial.status, unit: trial.cost, "detail": trial.detail}
        for number, trial in enumerate(outcome.trials)
    ]
    return {
        "best": outcome.best,
        f"best_{unit}": outcome.best_cost,
        f"default_{unit}": outcome.default_cost,
        "speedup": outcome.speedup and asdict(outcome.speedup),
        "gain": outcome.gains,
        "out_of_time": outcome.seconds_lacking is not None,
        "space": outcome.size,
        "resumed": outcome.resumed,
        "trials": trials,
    }
