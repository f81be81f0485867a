"""`torchpkg tune`: the runner's fastest settings for a model."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from torchpkg.errors import InputError, TorchpkgError
from torchpkg.runner.answers import agreement, relative_error
from torchpkg.runner.process import Ran, describe_native, known_rewrites, run_runner
from torchpkg.sdk.folder import Sdk
from torchpkg.system.cache import locked, scratch
from torchpkg.system.files import sha256
from torchpkg.system.progress import step
from torchpkg.tuning.config_file import config_document, encode
from torchpkg.tuning.journal import Journal, Trial
from torchpkg.tuning.search import DEFAULT, Limits, Outcome, Search, TrialFailure
from torchpkg.tuning.settings_space import Aim, Settings, settings_of, settings_space
from torchpkg.tuning.space import Config
from torchpkg.tuning.trial_process import input_identity, run_trial

_LEAST_TIMEOUT_SECONDS = 60
_WARMUP_CALLS = 3  # libtorch optimises during these


@dataclass(frozen=True, kw_only=True)
class ModelRequest:
    model: Path
    sdks: Sequence[Sdk]
    inputs: Sequence[str] = ()
    method: str = "forward"
    libraries: Sequence[Path] = ()
    seed: int = 0
    aim: Aim = "p50"
    max_error: float | None = None
    trial_seconds: float = 0.5

    @property
    def arguments(self) -> list[str]:
        repeated = [f"--input={spec}" for spec in self.inputs] + [f"--load-library={path}" for path in self.libraries]
        return [os.fspath(self.model.absolute()), f"--method={self.method}", f"--seed={self.seed}", *repeated]


@dataclass(frozen=True)
class TunedModel:
    outcome: Outcome
    settings: Settings  # the default's, unless the best is surely faster
    document: dict[str, Any]


class _Model:
    jobs = 1

    def __init__(self, request: ModelRequest, cpu: dict[str, Any]) -> None:
        self._request, self._cpu = request, cpu
        started = time.monotonic()
        self._expected = self._plain().outputs
        self._timeout = max(_LEAST_TIMEOUT_SECONDS, 100 * (time.monotonic() - started) + 2 * request.trial_seconds)
        if not agreement(self._plain("--bench", "--warmup=1", "--iterations=1").outputs, self._expected).agrees:
            raise InputError(
                "The model's answer changes from one call to the next, so a trial's cannot be checked.",
                "Export it without its random operators or its state.",
            )

    def _plain(self, *more: str) -> Ran:
        return run_runner(self._request.sdks[0], [*self._request.arguments, "--optimize=none", *more], exact=True)

    def usable_rewrites(self, sdk: Sdk, known: Sequence[str]) -> set[str]:
        """Where two could serve a layer only one is applied, so ours and oneDNN's are probed apart."""
        theirs = [name for name in known if name.startswith("onednn")]
        probes = (theirs, [name for name in known if name not in theirs])
        runs = (run_runner(sdk, [*self._request.arguments, f"--rewrites={','.join(names)}"]) for names in probes)
        applied = {name for ran in runs for name in ran.report["optimization"]["applied"]}
        if self._request.max_error is not None and "int8-conv" in known and applied & {"packed-conv", "winograd"}:
            applied.add("int8-conv")
        return applied

    def prepare(self, config: Config) -> None:
        pass

    def measure(self, config: Config) -> float:
        request, settings = self._request, settings_of(config, self._request.sdks)
        with scratch() as folder:
            (folder / "trial.json").write_bytes(encode(config_document(settings, self._cpu)))
            bench = ["--bench", f"--warmup={_WARMUP_CALLS}", f"--duration={request.trial_seconds}"]
            arguments = [*request.arguments, *bench, f"--config={folder / 'trial.json'}"]
            ran = run_trial(settings.sdk, arguments, self._timeout)
        if "rewrites" in settings.options and (dropped := ran.report["optimization"]["dropped"]):
            raise TrialFailure("wrong", f"the runner dropped {dropped[0]['name']}: {dropped[0]['reason']}")
        if config.get("precision", "fp32") == "fp32":
            # Engines round a quantised model differently, and the runner has checked that by a bound of its own.
            is_quantised = "packed-quantized" in ran.report["optimization"]["applied"]
            if not is_quantised and not (verdict := agreement(ran.outputs, self._expected)).agrees:
                raise TrialFailure("wrong", verdict.detail)
        elif not (error := relative_error(ran.outputs, self._expected)) <= (request.max_error or 0):
            raise TrialFailure("wrong", f"its relative error is {error:.3g}")
        if request.aim == "throughput":
            return 1000 / float(ran.report["throughput_per_s"])
        return float(ran.report["latency_ms"][request.aim])


def tune_model(
    request: ModelRequest, limits: Limits, report: Callable[[int, Trial], None], *, fresh: bool
) -> TunedModel:
    started = time.monotonic()
    here, *_ = described = [describe_native(sdk, "Tune") for sdk in request.sdks]
    cpu, model_hash = here["cpu"], sha256(request.model)
    with locked("a measurement"):
        with step(f"Running {request.model.name} as it is, and finding the rewrites that apply"):
            model = _Model(request, cpu)
            known = [name for name in known_rewrites(here) if all(name in known_rewrites(each) for each in described)]
            applied = {name for sdk in request.sdks for name in model.usable_rewrites(sdk, known)}
        journal = Journal(
            (model_hash, request.method, request.seed, [input_identity(spec) for spec in request.inputs]),
            [sha256(path) for path in request.libraries],
            [sdk.manifest.files for sdk in request.sdks],
            (cpu, here["settings"]["environment"], request.aim, request.max_error, request.trial_seconds),
            fresh=fresh,
        )
        space = settings_space(request.sdks, applied, cpu["cores"], request.aim, request.max_error is not None)
        outcome = Search(model, journal, limits, report, started).run(space)
    if outcome.best is None:
        raise TorchpkgError("No trial gave the right answer.", "Their lines above say why.")
    settings = settings_of(outcome.trials[outcome.best].config if outcome.gains else DEFAULT, request.sdks)
    document = config_document(
        settings,
        cpu,
        model={"name": request.model.name, "sha256": model_hash},
        aim=request.aim,
        speedup=outcome.speedup.ratio if outcome.speedup and outcome.gains else None,
    )
    return TunedModel(outcome, settings, document)
