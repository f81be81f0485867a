"""How many real architectures give standalone plans, what is in the way of the others, and whether any is wrong.

    python benchmarks/standalone.py SDK [--only NAME]... [--decompose]

Each is exported once, saved as a plan at one shape, and run at that shape and another. The answers are held against
Python's. It needs `pip install '.[architectures]'`.
"""

import multiprocessing
import sys
import tempfile
import warnings
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import click
import numpy as np

from torchpkg import Sdk, TorchpkgError, optimize
from torchpkg.runner.answers import agreement
from torchpkg.runner.process import RunnerProcess
from torchpkg.sdk.launch import launcher_for

FOLDER = Path(__file__).parent.parent / "build" / "architectures"


def _exported(only: tuple[str, ...], file: str) -> dict[str, str]:
    """Each one's field."""
    import architectures
    import torch

    warnings.simplefilter("ignore")
    for name in only or architectures.ARCHITECTURES:
        if not (FOLDER / name / "model.pt2").exists():
            architectures.export(name, FOLDER / name)
        if not (FOLDER / name / file).exists():
            torch.export.save(torch.export.load(FOLDER / name / "model.pt2").run_decompositions(), FOLDER / name / file)
    return {name: architectures.ARCHITECTURES[name].field for name in only or architectures.ARCHITECTURES}


def _faults_of(runner: RunnerProcess, folder: Path) -> list[str]:
    faults = []
    for shape in (0, 1):
        try:
            answer = runner.run([np.load(path) for path in sorted(folder.glob(f"{shape}_*.npy"))])
        except TorchpkgError as error:
            faults.append(f"shape {shape} is refused: {error.cause}")
            continue
        if not (outcome := agreement(answer, np.load(folder / f"{shape}.npy"))).agrees:
            faults.append(f"shape {shape} is wrong: {outcome.detail}")
    return faults


@click.command()
@click.argument("sdk_folder", metavar="SDK")
@click.option("--only", multiple=True, metavar="NAME")
@click.option("--decompose", is_flag=True, help="After run_decompositions().")
def main(sdk_folder: str, only: tuple[str, ...], decompose: bool) -> None:
    sdk, file = Sdk.open(sdk_folder), "decomposed.pt2" if decompose else "model.pt2"
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        fields = pool.submit(_exported, only, file).result()
    standalone, faulty, obstacles = 0, 0, Counter[str]()
    print("| Architecture | Field | Standalone | Both shapes |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch, RunnerProcess(sdk, launcher_for(sdk)) as runner:
        for name, field in fields.items():
            report = optimize(FOLDER / name / file, Path(scratch, "model.plan"), sdk)
            faults = _faults_of(runner.open({"model": report["plan"]}), FOLDER / name)
            standalone, faulty = standalone + report["standalone"], faulty + bool(faults)
            obstacles.update(report["obstacles"])
            verdict = "yes" if report["standalone"] else f"no: {', '.join(report['obstacles'])}"
            print(f"| {name} | {field} | {verdict} | {'; '.join(faults) or 'right'} |", flush=True)
    print(f"\n{standalone} of {len(fields)} are standalone, and {faulty} are wrong or refused.")
    if obstacles:
        print("\n| In the way | Of so many |\n|---|---|")
        print("\n".join(f"| {name} | {count} |" for name, count in obstacles.most_common()))
    sys.exit(bool(faulty))


if __name__ == "__main__":
    main()
