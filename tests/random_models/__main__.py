import sys
import warnings

import click
import torch

from random_models.trial import Trial
from random_models.worker import Worker


@click.command()
@click.argument("sdk", type=click.Path(exists=True, file_okay=False))
@click.option("--first", default=0, help="The first seed.")
@click.option("--count", default=2000)
@click.option("--emulate", metavar="CPU", help="Run as this ARM CPU, under QEMU.")
@click.option("--as-plan", is_flag=True, help="Save each as a plan first.")
def main(sdk, first, count, emulate, as_plan):
    """Run random models on an SDK or a bundle. Each that goes wrong is printed, made as small as it can be."""
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    with Worker(sdk, emulate) as worker:
        trial, wrong = Trial(worker, as_plan=as_plan), 0
        for failure in trial.failures(range(first, first + count)):
            wrong += 1
            print(failure, flush=True)
    for (kind, name), times in sorted(trial.reached.items()):
        print(f"{kind:10} {times:7}  {name}")
    print(f"{wrong} of {count} models went wrong.")
    sys.exit(bool(wrong))


main()
