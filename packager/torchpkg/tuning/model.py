"""`torchpkg tune`: the runner's fastest settings for a model."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from torchpkg.errors import InputError, TorchpkgError
from torchpkg.runner.answers import relative_error, require_judgeable, strict_agreement
from torchpkg.runner.files_named import arrays_in
from torchpkg.runner.process import Options, Reply, RunnerProcess, describe_native
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.launch import HERE, Launcher
from torchpkg.system.cache import scratch
from torchpkg.system.files import sha256
from torchpkg.system.machine import has_several_kinds_of_core
from torchpkg.system.progress import step
from torchpkg.tuning.config_file import config_document, encode, environment_lines
from torchpkg.tuning.journal import Journal, Trial
from torchpkg.tuning.precisions import layers_to_keep, worst_error
from torchpkg.tuning.search import DEFAULT, Limits, Outcome, Search, TrialFailure
from torchpkg.tuning.settings_space import Aim, Settings, settings_of, settings_space
from torchpkg.tuning.space import Config, Space, key_of
from torchpkg.tuning.trial_process import input_identity, trial_runner

_LEAST_TIMEOUT_SECONDS = 60
_DATASET_SECONDS = 86400
_LOSSY_KNOBS = ("precision", "conv", "linear", "merge-qkv", "packed-recurrent", "onednn")
_MOST_QUANTISED_ERROR = 0.5  # engines round a quantised model differently; the runner has the same bound
_WARMUP_CALLS = 3  # libtorch optimises during these


@dataclass(frozen=True, kw_only=True)
class ModelRequest:
    model: Path
    sdks: Sequence[Sdk]
    inputs: Sequence[str] = ()
    method: str = "forward"
    mode: str | None = None
    libraries: Sequence[Path] = ()
    seed: int = 0
    aim: Aim = "p50"
    max_error: float | None = None
    trial_seconds: float = 0.5
    dataset: Path | None = None
    launcher: Launcher = HERE

    @property
    def options(self) -> dict[str, object]:
        return {
            "model": self.model.absolute(),
            "method": self.method,
            "seed": self.seed,
            "input": list(self.inputs),
            "load-library": list(self.libraries),
            "first-of": self.dataset,
            "mode": self.mode,
        }


@dataclass(frozen=True)
class TunedModel:
    outcome: Outcome
    settings: Settings  # the default's, unless the best is surely faster
    document: dict[str, Any]
    kept_in_fp32: dict[str, list[str]]
    shell: list[str]  # the same settings, for another program


def _require_within(error: float, most: float) -> None:
    if not error <= most:
        raise TrialFailure("wrong", f"its relative error is {error:.3g}")


class _Model:
    jobs = 1

    def __init__(self, request: ModelRequest, cpu: dict[str, Any]) -> None:
        self._request, self._cpu = request, cpu
        self.kept: dict[str, list[str]] = {}  # in fp32, by precision; "int8-conv" where convolutions have int8 too
        self._errors: dict[str, float] = {}
        self._measured: set[str] = set()
        started = time.monotonic()
        self._expected = self._plain("run")
        judges_error = request.max_error is not None and not request.dataset
        require_judgeable(self._expected, request.model.name, needs_scale=judges_error)
        self._timeout = max(_LEAST_TIMEOUT_SECONDS, 100 * (time.monotonic() - started) + 2 * request.trial_seconds)
        again = self._plain("run-and-bench", warmup=1, iterations=1)
        if not strict_agreement(again, self._expected).agrees:
            raise InputError(
                "The model's answer changes from one call to the next, so a trial's cannot be checked.",
                "Export it without its random operators or its state.",
            )

    def _plain(self, command: str, **options: object) -> Any:
        request = self._request
        with RunnerProcess(request.sdks[0], request.launcher, exact=True) as runner:
            return runner.open({**request.options, "optimize": "none"}).request(command, options).value

    def _optimization(self, sdk: Sdk, rewrites: Sequence[str]) -> Any:
        with RunnerProcess(sdk, self._request.launcher) as runner:
            runner.open({**self._request.options, "rewrites": ",".join(rewrites)})
            return runner.request("run").report["optimization"]

    def _evaluate(self, options: Options) -> dict[str, Any]:
        request = self._request
        with RunnerProcess(request.sdks[0], request.launcher) as runner:
            runner.open({**request.options, **options})
            return {"dataset": runner.request("dataset").report, **runner.request("run").report}

    def usable_rewrites(self, sdk: Sdk, known: Sequence[str]) -> set[str]:
        """Where two could serve a layer only one is applied, so ours and oneDNN's are probed apart."""
        theirs = [name for name in known if name.startswith("onednn")]
        probes = (theirs, [name for name in known if name not in theirs])
        applied = {name for names in probes for name in self._optimization(sdk, names)["applied"]}
        if self._request.max_error is not None and "int8-conv" in known and applied & {"packed-conv", "winograd"}:
            applied.add("int8-conv")
        return applied

    def spare_layers(self, space: Space, known: Sequence[str], seconds: float) -> None:
        request = self._request
        if request.dataset and request.max_error is not None:
            self.kept = layers_to_keep(self._evaluate, space, known, request.dataset, request.max_error, seconds)

    def settings_of(self, config: Config) -> Settings:
        settings = settings_of(config, self._request.sdks)
        if kept := self.kept.get("int8-conv" if config.get("conv") == "int8" else str(config.get("precision"))):
            settings.options["keep-fp32"] = kept
        return settings

    def _trial(self, settings: Settings, command: str, options: Options, timeout: float) -> Reply:
        """Through a configuration file, as the result will be used."""
        with scratch() as folder, trial_runner(settings.sdk, timeout, self._request.launcher) as runner:
            (folder / "trial.json").write_bytes(encode(config_document(settings, self._cpu)))
            return runner.open({**self._request.options, **options, "config": folder / "trial.json"}).request(command)

    def _error_on_dataset(self, config: Config) -> float:
        """Trials that differ only in rounding share one run, until one of them comes up again as a finalist."""
        is_finalist = key_of(config) in self._measured
        self._measured.add(key_of(config))
        key = key_of(config if is_finalist else {name: config[name] for name in _LOSSY_KNOBS if name in config})
        if key not in self._errors:
            options = {"dataset": self._request.dataset}
            reply = self._trial(self.settings_of(config), "dataset", options, _DATASET_SECONDS)
            self._errors[key] = worst_error(reply.report)
        return self._errors[key]

    def prepare(self, config: Config) -> None:
        pass

    def measure(self, config: Config) -> float:
        request, settings = self._request, self.settings_of(config)
        bench = {"warmup": _WARMUP_CALLS, "duration": request.trial_seconds}
        report, answer = self._trial(settings, "run-and-bench", bench, self._timeout)
        if "rewrites" in settings.options and (dropped := report["optimization"]["dropped"]):
            raise TrialFailure("wrong", f"the runner dropped {dropped[0]['name']}: {dropped[0]['reason']}")
        if config.get("precision", "fp32") != "fp32":
            error = self._error_on_dataset(config) if request.dataset else relative_error(answer, self._expected)
            _require_within(error, request.max_error or 0)
        elif "packed-quantized" in report["optimization"]["applied"]:
            _require_within(relative_error(answer, self._expected), _MOST_QUANTISED_ERROR)
        elif not (verdict := strict_agreement(answer, self._expected)).agrees:
            raise TrialFailure("wrong", verdict.detail)
        if request.aim == "throughput":
            return 1000 / float(report["throughput_per_s"])
        return float(report["latency_ms"][request.aim])


def tune_model(
    request: ModelRequest, limits: Limits, report: Callable[[int, Trial], None], *, fresh: bool, started: float
) -> TunedModel:
    """`started`, by time.monotonic(), is when the budget began to run."""
    launcher = request.launcher
    launcher.expect(request.sdks, request.options)
    here, *_ = described = [describe_native(sdk, "Tune", launcher) for sdk in request.sdks]
    cpu, model_hash = here["cpu"], sha256(request.model)
    with launcher.alone():
        with step(f"Running {request.model.name} as it is, and finding the rewrites that apply"):
            model = _Model(request, cpu)
            known = [name for name in here["known_rewrites"] if all(name in it["known_rewrites"] for it in described)]
            applied = {name for sdk in request.sdks for name in model.usable_rewrites(sdk, known)}
        lowers_precision = request.max_error is not None
        space = settings_space(request.sdks, applied, cpu["cores"], request.aim, lowers_precision, launcher.system)
        model.spare_layers(space, known, (limits.budget or _DATASET_SECONDS) / 3)
        samples = {name: sha256(path) for name, path in arrays_in(request.dataset).items()} if request.dataset else {}
        journal = Journal(
            (model_hash, request.method, request.seed, [input_identity(spec) for spec in request.inputs]),
            [sha256(path) for path in request.libraries],
            [sdk.manifest.files for sdk in request.sdks],
            (cpu, here["settings"]["environment"], request.aim, request.max_error, request.trial_seconds),
            *filter(None, [launcher.host, samples, model.kept, request.mode]),
            fresh=fresh,
        )
        outcome = Search(model, journal, limits, report, started).run(space)
    if outcome.best is None:
        raise TorchpkgError("No trial gave the right answer.", "Their lines above say why.")
    settings = model.settings_of(outcome.trials[outcome.best].config if outcome.gains else DEFAULT)
    document = config_document(
        settings,
        cpu,
        model={"name": request.model.name, "sha256": model_hash},
        aim=request.aim,
        speedup=outcome.speedup.ratio if outcome.speedup and outcome.gains else None,
    )
    cpus = cpu["allowed"] if has_several_kinds_of_core(launcher.system) else []
    return TunedModel(outcome, settings, document, model.kept, environment_lines(settings, cpus))
