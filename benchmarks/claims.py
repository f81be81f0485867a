"""Checks torchpkg's claims on a real machine, and writes claims.json and claims.html.

    pip install '.[benchmarks]' && python benchmarks/claims.py --host USER@BOARD

It verifies each SDK there, which tests the kernels, and measures its BLAS. On the first SDK it then times five models
in each precision, beside plain libtorch and the peers that install there. It says which modelled figures the machine
confirms, and which targets it meets.
"""

import json
import random
import statistics
import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import click
import numpy as np
from arm_model.cores import CORES
from claim_check.figures import documented
from claim_check.judging import Results, contender, judge_claims, judge_targets, rivals
from claim_check.page import claims_table, render, summary, targets_table
from claim_check.timed_peers import PeersThere
from kept_plans import kept_plan
from peers.catalog import CALIBRATED, PEERS
from peers.fitness import MOST_ERROR
from workloads import FOLDER, SIZES, Workload, workload

import torchpkg
from torchpkg.cli.common import host_option, reporting, table
from torchpkg.comparison.ratios import LEAST_ROUNDS, speedup
from torchpkg.estimation.kernels import PRECISIONS
from torchpkg.remote.board import Board
from torchpkg.remote.session import open_session
from torchpkg.runner.answers import agreement, relative_error
from torchpkg.runner.process import RunnerProcess, describe_native
from torchpkg.sdk.launch import HERE, Launcher
from torchpkg.system.files import write_atomically
from torchpkg.system.machine import host_cpu
from torchpkg.system.progress import step

GEMM_SIZE = 1024
ROUND_SECONDS = 0.2


def check_sdk(sdk: torchpkg.Sdk, launcher: Launcher, cores: int) -> dict[str, Any]:
    verification = torchpkg.verify(sdk, host=launcher if launcher.host else None)
    gemm = []
    for threads in sorted({1, cores}) if verification.passed else ():
        with RunnerProcess(sdk, launcher) as runner:
            ran = runner.request("gemm", {"gemm": GEMM_SIZE, "threads": threads}).report
        gemm.append({key: ran[key] for key in ("n", "threads", "gflops")})
    return {"name": sdk.path.name, "blas": sdk.manifest.blas, "verification": verification.as_json(), "gemm": gemm}


def race(model: Workload, sdk: torchpkg.Sdk, peers: PeersThere, entries: list[tuple[str, str]], rounds: int) -> Results:
    """`entries` are peers, each with a precision."""
    arrays, expected = [np.load(path) for path in model.inputs], model.expected()
    launcher = peers.launcher
    precisions = [*PRECISIONS, *{precision for _, precision in entries if precision == CALIBRATED}]
    settings = {"plain": {"model": model.script, "optimize": "none"}}
    settings |= {name: {"model": kept_plan(sdk, model, name, host_cpu(launcher.system))} for name in precisions}
    results: Results = {}
    turns: dict[str, Callable[[], float]] = {}

    def one_turn(runner: RunnerProcess) -> float:
        report = runner.request("bench", {"warmup": 3, "duration": ROUND_SECONDS}, arrays).report
        return float(report["latency_ms"]["p50"])

    with ExitStack() as stack:
        for who, options in settings.items():
            runner = stack.enter_context(RunnerProcess(sdk, launcher))
            answer = runner.open({"threads": 1, **options}).run(arrays)
            layers = runner.request("describe").report["optimization"]["layers"]
            error = relative_error(answer, expected)
            results[who] = {
                "relative_error": error,
                "agrees": agreement(answer, expected).agrees if who in ("plain", "fp32") else error <= MOST_ERROR[who],
                "kernels": sorted({layer["kernel"] for layer in layers if "-" in layer["kernel"]}),
            }
            turns[who] = partial(one_turn, runner)
        for name, precision in entries:
            if entered := peers.enter(name, model, precision, ROUND_SECONDS):
                who = contender(name, precision)
                results[who], turns[who] = {"relative_error": entered[0]}, entered[1]
        times: dict[str, list[float]] = {who: [] for who in turns}
        order = random.Random(0)
        for _ in range(rounds):
            for who in order.sample(list(turns), len(turns)):
                times[who].append(turns[who]())
    for who, own in times.items():
        over_plain = asdict(speedup(times["plain"], own))
        results[who].update(p50_ms=statistics.median(own), rounds_ms=own, over_plain=over_plain)
    return results


def check(sdks: list[torchpkg.Sdk], models: list[Workload], peers: PeersThere, rounds: int) -> dict[str, Any]:
    launcher = peers.launcher
    cpu, known = (
        describe_native(sdks[0], "Check the claims", launcher)["cpu"],
        host_cpu(launcher.system),
    )
    core = CORES[known.name].title if known and known.name in CORES else None
    claims = [each for each in documented() if each.is_in_readme or each.core == core]
    checked, raced = [check_sdk(sdk, launcher, cpu["cores"]) for sdk in sdks], {}
    for model in models if checked[0]["verification"]["passed"] else ():
        with step(f"Timing {model.name}. Keep the machine idle"):
            raced[model.name] = race(model, sdks[0], peers, rivals(model.name, claims), rounds)
    is_right = all(result.get("agrees", True) for each in raced.values() for result in each.values())
    notes = [] if core else ["This CPU is none of the modelled cores, so it can confirm no figure."]
    notes += [f"{PEERS[name].title} is not installed. {reason}" for name, reason in peers.not_installed.items()]
    notes += [f"{peer.title} was not asked for." for name, peer in PEERS.items() if name not in peers.wanted]
    notes += peers.left_out
    if any(sdk.manifest.blas == "kml" for sdk in sdks):
        notes.append("KML's licence may forbid publishing these figures without Huawei's consent.")
    return {
        "host": launcher.host,
        "cpu": cpu,
        "core": core,
        "passed": is_right and all(each["verification"]["passed"] for each in checked),
        "rounds": rounds,
        "notes": notes,
        "peers": {name: PEERS[name].wheel for name in peers.installed},
        "not_installed": peers.not_installed,
        "claims": judge_claims(claims, raced, core),
        "targets": judge_targets(raced, is_arm=launcher.arch is torchpkg.Arch.ARM64),
        "sdks": checked,
        "models": raced,
    }


@click.command(help=__doc__)
@host_option
@click.option("--sdk", "folders", multiple=True, help="One for each BLAS. Default: the default SDK is built.")
@click.option("--model", "names", multiple=True, type=click.Choice(list(SIZES)), default=list(SIZES))
@click.option("--rounds", type=click.IntRange(LEAST_ROUNDS, 1000), default=9)
@click.option("--peer", "peers", multiple=True, type=click.Choice(list(PEERS)), default=list(PEERS))
@click.option("--no-peer", is_flag=True, help="Leave all peers out.")
@click.option("-o", "--output", type=click.Path(file_okay=False, path_type=Path), default=".", metavar="DIR")
def main(
    host: str | None, folders: list[str], names: list[str], rounds: int, peers: list[str], no_peer: bool, output: Path
) -> None:
    with reporting(as_json=False), ExitStack() as stack:
        output.mkdir(parents=True, exist_ok=True)
        default = torchpkg.BuildSpec(arch="arm64", output=FOLDER.with_name("cycles-sdk"))
        sdks = [torchpkg.Sdk.open(folder) for folder in folders] or [torchpkg.build(default)]
        with step("Exporting the models"):
            models = [workload(name, full_size=False, masked=False) for name in names]
        session = stack.enter_context(open_session(host)) if host else None
        launcher = Board(session) if session else HERE
        launcher.expect(sdks)
        with launcher.alone():
            report = check(sdks, models, PeersThere(launcher, session, [] if no_peer else list(peers)), rounds)
        write_atomically(output / "claims.json", json.dumps(report, indent=2).encode())
        write_atomically(output / "claims.html", render(report).encode(errors="replace"))
    print(table(claims_table(report, in_readme=True)), "", table(targets_table(report)), "", sep="\n")
    print(*report["notes"], summary(report), sep="\n")
    print(f"{'Passed' if report['passed'] else 'FAILED'}. Wrote claims.json and claims.html in {output.absolute()}.")
    sys.exit(0 if report["passed"] else 1)


if __name__ == "__main__":
    main()
