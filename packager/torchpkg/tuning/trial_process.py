"""A trial's run of the runner."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from torchpkg.errors import BoardError, TorchpkgError
from torchpkg.runner.files_named import with_files_replaced
from torchpkg.runner.process import RunnerProcess
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.launch import HERE, Launcher
from torchpkg.system.files import sha256
from torchpkg.system.process import TimedOut
from torchpkg.tuning.search import TrialFailure


@contextmanager
def trial_runner(sdk: Sdk, timeout: float, launcher: Launcher = HERE) -> Iterator[RunnerProcess]:
    """A fresh process, whose errors are the trial's failure."""
    try:
        with RunnerProcess(sdk, launcher, timeout=timeout) as runner:
            yield runner
    except TimedOut as error:
        raise TrialFailure("hung", f"no answer in {timeout:.0f} s") from error
    except BoardError:
        raise  # no fault of the trial
    except TorchpkgError as error:
        raise TrialFailure("crashed", error.cause) from error


def input_identity(spec: str) -> str:
    """An --input, with a file's content in place of its name."""
    return with_files_replaced(spec, lambda name: sha256(Path(name)) if Path(name).is_file() else name)
