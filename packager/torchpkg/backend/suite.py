"""Runs every case on the CPU and on a device. The device has a process of its own, which may crash or hang."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

from torchpkg.backend.cases import cases
from torchpkg.errors import TorchpkgError
from torchpkg.runner.answers import require_judgeable, strict_agreement
from torchpkg.runner.process import Options, Reply, RunnerProcess
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.launch import Launcher
from torchpkg.system.cache import scratch
from torchpkg.system.process import TimedOut
from torchpkg.system.progress import step
from torchpkg.system.resources import DIGIT_MODEL

Status = Literal["device", "fallback", "wrong", "leaked", "failed"]
_FAULTS = ("wrong", "leaked", "failed")
_IDLE = {"operator": "aten::relu"}  # a model with nothing on the device


@dataclass(frozen=True)
class Outcome:
    group: str
    name: str
    status: Status
    detail: str = ""
    fallbacks: tuple[str, ...] = ()


@dataclass(frozen=True)
class SuiteReport:
    device: str
    description: str
    emulated: bool
    outcomes: tuple[Outcome, ...]

    @property
    def passed(self) -> bool:
        return not any(outcome.status in _FAULTS for outcome in self.outcomes)

    def as_json(self) -> dict[str, Any]:
        document = asdict(self)
        return {"passed": self.passed, "cases": document.pop("outcomes"), **document}

    def describe(self) -> str:
        def having(*statuses: str) -> list[Outcome]:
            return [outcome for outcome in self.outcomes if outcome.status in statuses]

        fallbacks = sorted({name for outcome in self.outcomes for name in outcome.fallbacks})
        lines = [f"{self.device}: {self.description}" + (", under QEMU" if self.emulated else ""), ""]
        for title, outcomes in (
            ("On the device", having("device")),
            ("Right, with the CPU's help", having("fallback")),
        ):
            groups = dict.fromkeys(outcome.group for outcome in outcomes)
            lines.append(f"{title}: {len(outcomes)}")
            lines += [f"  {g}: {'; '.join(o.name for o in outcomes if o.group == g)}" for g in groups]
        lines += [f"Operators that fell back: {', '.join(fallbacks) or 'none'}", ""]
        lines += [f"{o.status.upper():8}{o.group}, {o.name}: {o.detail}" for o in having(*_FAULTS)]
        faults = len(having(*_FAULTS))
        verdict = f"{faults} of {len(self.outcomes)} cases failed." if faults else "Every case agrees with the CPU."
        return "\n".join([*lines, verdict + ("" if faults else " No device memory leaked.")])


class _Process:
    """A runner that is started again after it has died."""

    def __init__(self, sdk: Sdk, launcher: Launcher, timeout: float, device: str | None) -> None:
        self._sdk, self._launcher, self._timeout = sdk, launcher, timeout
        self._options = {"device": device, "optimize": "none", "threads": 1}
        self._runner: RunnerProcess | None = None

    def ask(self, model: Options | None, command: str, arguments: Sequence[Any] = ()) -> Reply:
        """With a model, that is opened first, in place of the earlier one."""
        runner = self._runner = self._runner or RunnerProcess(self._sdk, self._launcher, timeout=self._timeout)
        try:
            if model is not None:
                runner.open({**model, **self._options})
            return runner.request(command, {"warmup": 1, "iterations": 1} if command == "profile" else {}, arguments)
        except TorchpkgError as error:
            runner.close()
            self._runner = None  # whatever happened, the next case gets a sound process
            if isinstance(error, TimedOut):
                raise TorchpkgError(f"no answer in {self._timeout:g} s") from error
            raise


def run_suite(
    sdk: Sdk,
    device: str,
    launcher: Launcher,
    *,
    models: Sequence[Path],
    mode: str | None,
    only: str | None,
    timeout: float,
) -> SuiteReport:
    cpu, tested = _Process(sdk, launcher, timeout, None), _Process(sdk, launcher, timeout, device)
    description = tested.ask(_IDLE, "describe").report["device"]["description"]
    outcomes = []
    with step(f"Holding {device} against the CPU"), scratch() as folder:
        for case in cases():
            if only is None or only in f"{case.group}, {case.name}":
                (folder / "case").write_text(case.script)
                model = {"script": folder / "case"}
                outcomes.append(Outcome(case.group, case.name, *_try(model, case.arguments, cpu, tested)))
        for name, path in (("digit", DIGIT_MODEL), *((path.name, path) for path in models)):
            if only is None or only in f"models, {name}":
                saved = {"model": path, "mode": mode}
                arguments = cpu.ask(saved, "inputs").value
                outcomes.append(Outcome("models", name, *_try(saved, arguments, cpu, tested)))
    return SuiteReport(device, description, launcher.emulated, tuple(outcomes))


def _try(
    model: Options, arguments: Sequence[Any], cpu: _Process, tested: _Process
) -> tuple[Status, str, tuple[str, ...]]:
    expected = cpu.ask(model, "run", arguments).value
    if "model" in model:  # some cases are empty on purpose
        require_judgeable(expected, str(model["model"]))

    def bytes_in_use() -> int:
        return int(tested.ask(_IDLE, "describe").report["device"]["bytes_in_use"])

    try:
        verdict = strict_agreement(tested.ask(model, "run", arguments).value, expected)
        # A driver may keep a workspace from its first call. What it takes again on later ones is a leak.
        kept = bytes_in_use()
        fallbacks = tuple(row["name"] for row in tested.ask(model, "profile", arguments).report["profile"]["fallbacks"])
        leaked = bytes_in_use() - kept
    except TorchpkgError as error:
        return "failed", error.cause, ()
    if not verdict.agrees:
        return "wrong", verdict.detail, fallbacks
    if leaked > 0:
        return "leaked", f"{leaked} more bytes of device memory are in use after two more calls", fallbacks
    return "fallback" if fallbacks else "device", "", fallbacks
