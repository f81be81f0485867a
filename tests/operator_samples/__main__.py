import collections
import pickle
import sys
import tempfile
import warnings
from pathlib import Path

import click
import torch

from operator_samples.calls import Stored
from operator_samples.recording import record_all
from operator_samples.trial import Trial
from operator_samples.unsettled import is_unsettled
from support.served import Served
from torchpkg import Sdk


def thinned(pairs, repeats):
    """That many calls for each operator, variation and choice of types."""
    counts = collections.Counter()
    for call, answer in pairs:
        types = [value.dtype if isinstance(value, Stored) else type(value) for value in call.arguments.values()]
        numbers = repr(list(call.arguments.values())[1:]) if call.variation.startswith("numbers") else ""
        counts[key := (call.operator, call.variation, numbers, *types)] += 1
        if counts[key] <= repeats:
            yield call, answer


@click.command()
@click.argument("sdk", type=click.Path(exists=True, file_okay=False))
@click.option("--only", metavar="REGEX", default="", help="Of the names in PyTorch's table, such as nn.functional.pad.")
@click.option("--repeats", default=2, help="Calls of each operator, variation and type.")
@click.option("--keep", type=click.Path(file_okay=False), help="Keep PyTorch's answers here, and use them again.")
@click.option(
    "--optimize",
    type=click.Choice(["none", "auto", "plan"]),
    default="none",
    help="With auto, layers' steps take the calls. With plan, those of a saved plan do.",
)
def main(sdk, only, repeats, keep, optimize):
    """Compare an SDK's answers with those of the installed PyTorch, on that release's own samples of its operators."""
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    opened, totals = Sdk.open(sdk), collections.Counter()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(keep or scratch) / torch.__version__
        folder.mkdir(parents=True, exist_ok=True)
        trial = Trial(lambda: Served(opened, quiet=True), Path(scratch), optimize)
        for path in record_all(folder, only):
            if not path.exists():
                totals["entries not recorded"] += 1
                print(f"{path.stem}: PyTorch itself crashed or took too long", flush=True)
                continue
            pairs, found = list(thinned(pickle.loads(path.read_bytes()), repeats)), collections.defaultdict(list)
            totals["calls"] += len(pairs)
            for call, _, kind, got in trial.differences(pairs):
                verdict = kind if kind == "refused" else "unsettled" if is_unsettled(call, kind) else "wrong"
                totals[verdict] += 1
                if verdict != "unsettled":
                    found[call.operator, kind].append(f"{call}\n    {got}" if isinstance(got, str) else call)
            for (_, kind), calls in found.items():
                print(f"{path.stem}: {kind}, {len(calls)} such as {calls[0]}", flush=True)
    print(", ".join(f"{count} {name}" for name, count in totals.items()))
    if trial.layers:
        print("On kernels:", ", ".join(f"{count} {name}" for name, count in trial.layers.most_common()))
    sys.exit(bool(totals["wrong"]))


main()
