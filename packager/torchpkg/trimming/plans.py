"""A bundle that is trimmed to plans alone. Where they are standalone, its torchrun-cpp brings no libtorch."""

from pathlib import Path

from torchpkg.bundling.spec import BundleSpec
from torchpkg.errors import InputError, TorchpkgError
from torchpkg.runner.process import RunnerProcess
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.launch import launcher_for
from torchpkg.sdk.manifest import Trimmed, TrimmedTo
from torchpkg.system.cache import is_offline
from torchpkg.system.files import sha256
from torchpkg.system.progress import step
from torchpkg.trimming.runnable import with_runner


class NoLibtorch:
    """In the place of a `Trim`, where nothing in the bundle needs libtorch."""

    def __init__(self, spec: BundleSpec, sdk: Sdk) -> None:
        if spec.keep or spec.inputs or spec.mode or spec.build_dir:
            raise InputError(
                "--keep, --input, --mode and --build-dir are for trimming libtorch, and this bundle needs none.",
                "Leave them out.",
            )
        sdk.require_current_runner()
        self._sdk, self._plans = sdk, list(dict.fromkeys(map(Path, spec.trim_to)))

    def make_sdk(self, root: Path) -> tuple[Sdk, Trimmed]:
        models = tuple(TrimmedTo(name=plan.name, sha256=sha256(plan)) for plan in self._plans)
        return self._sdk, Trimmed(models=models, keep=(), operators=(), without=("libtorch",), libraries=())

    def check(self, staged: Sdk, trimmed: Sdk, root: Path) -> None:
        runnable = with_runner(staged, trimmed, root, libtorch=False)
        with step(f"Running {', '.join(plan.name for plan in self._plans)} on the bundle"):
            for plan in self._plans:
                _check_examples(runnable, plan)


def _check_examples(bundle: Sdk, plan: Path) -> None:
    with RunnerProcess(bundle, launcher_for(bundle, offline=is_offline())) as runner:
        for method in runner.open({"model": plan}).request("operators").report["methods_with_example"]:
            example = runner.open({"model": plan, "method": method}).request("run").report.get("example")
            if example and not example["passed"]:
                raise TorchpkgError(
                    f"{plan} does not give its example's answer on the bundle: {example['detail']}",
                    "Make the plan again with this SDK. If it still fails, report this to torchpkg.",
                )
