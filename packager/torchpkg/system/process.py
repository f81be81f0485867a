"""The one way in which torchpkg runs another program: no shell, and no child left behind."""

import itertools
import os
import shlex
import shutil
import signal
import subprocess
import sysconfig
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from concurrent.futures import wait as wait_for_futures
from contextlib import contextmanager, suppress
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from torchpkg.errors import TorchpkgError
from torchpkg.system.affinity import allowed_cpus, unbound
from torchpkg.system.progress import log

Command = Sequence[str | Path]
T = TypeVar("T")

_SHOWN_LINES = 15
_POLL_SECONDS = 0.2
_worker = threading.local()
_deadline: ContextVar[float | None] = ContextVar("deadline", default=None)


class TimedOut(TorchpkgError):
    pass


class OutOfTime(Exception):
    """No fault of the program: the time that `until` gave is over."""


@dataclass(frozen=True)
class Finished:
    status: int
    stdout: str
    stderr: str

    @property
    def ending(self) -> str:
        if self.status < 0:
            return f"was killed by signal {-self.status} ({signal.strsignal(-self.status)})"
        return f"exited with status {self.status}"

    @property
    def tail(self) -> str:
        """The last lines of output, indented for a message."""
        lines = [line for line in (self.stdout + self.stderr).splitlines() if line.strip()]
        return "\n".join(f"  {line[:400]}" for line in lines[-_SHOWN_LINES:])


def start(command: Command, **options: Any) -> "subprocess.Popen[str]":
    """The options are Popen's. By default it has a group of its own, so that its helpers can be ended with it."""
    arguments = [os.fspath(argument) for argument in command]
    log.debug("+ %s", shlex.join(arguments))
    defaults: dict[str, Any] = {"stdin": subprocess.DEVNULL, "start_new_session": True}
    try:
        with unbound():
            return subprocess.Popen(arguments, errors="replace", **(defaults | options))
    except OSError as error:
        raise TorchpkgError(
            f"Cannot start {arguments[0]}: {error.strerror}.", "`torchpkg doctor` lists what is missing."
        ) from error


@contextmanager
def running(command: Command, **options: Any) -> Iterator["subprocess.Popen[str]"]:
    with start(command, **options) as child:
        try:
            yield child
        except BaseException:
            with suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)
            raise


@contextmanager
def until(deadline: float | None) -> Iterator[None]:
    """A program that still runs at that time.monotonic() is stopped, with OutOfTime."""
    token = _deadline.set(deadline)
    try:
        yield
    finally:
        _deadline.reset(token)


def run(
    command: Command,
    *,
    check: bool = True,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    timeout: float = 3600,
) -> Finished:
    name = Path(command[0]).name
    if signal.getsignal(signal.SIGCHLD) is signal.SIG_IGN:  # Python then reports every status as 0
        raise TorchpkgError(
            f"This process ignores SIGCHLD, so it could not tell whether {name} failed.",
            "Call signal.signal(signal.SIGCHLD, signal.SIG_DFL) first.",
        )
    with running(command, cwd=cwd, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        finished = wait(child, name, timeout)
    if check and finished.status != 0:
        disk_is_full = "No space left" in finished.stdout + finished.stderr
        raise TorchpkgError(
            f"{name} {finished.ending}:\n{finished.tail}",
            "Free some disk space and run the command again."
            if disk_is_full
            else "`torchpkg --verbose ...` shows the whole command.",
        )
    return finished


def wait(child: "subprocess.Popen[str]", name: str, timeout: float) -> Finished:
    polls = _polls(name, timeout)
    while True:
        with suppress(subprocess.TimeoutExpired):
            stdout, stderr = child.communicate(timeout=next(polls))
            return Finished(child.returncode, stdout or "", stderr or "")


def wait_for(reply: Future[Any], name: str, timeout: float) -> None:
    """As `wait`, for a reply from a program that goes on running."""
    polls = _polls(name, timeout)
    while not wait_for_futures([reply], next(polls)).done:
        pass


def _polls(name: str, timeout: float) -> Iterator[float]:
    """The seconds to wait before asking again. It raises when the waiting must end."""
    cancelled: threading.Event = getattr(_worker, "cancelled", threading.Event())
    for number in itertools.count():
        if number * _POLL_SECONDS >= timeout:
            break
        if cancelled.is_set():
            raise TorchpkgError(f"{name} was cancelled.")
        if (deadline := _deadline.get()) is not None and time.monotonic() > deadline:
            raise OutOfTime
        yield _POLL_SECONDS
    raise TimedOut(
        f"{name} did not finish in {timeout:.0f} s and was stopped.",
        "If the machine is busy, run the command again when it is idle.",
    )


def in_parallel(tasks: Iterable[Callable[[], T]], jobs: int) -> list[T]:
    """Run tasks on threads. The first failure, or Ctrl-C, ends the programs that the others run."""
    cancelled = threading.Event()
    with ThreadPoolExecutor(jobs, initializer=setattr, initargs=(_worker, "cancelled", cancelled)) as pool:
        futures = [pool.submit(copy_context().run, task) for task in tasks]
        try:
            for future in as_completed(futures):
                future.result()
        except BaseException:
            cancelled.set()
            pool.shutdown(cancel_futures=True)
            raise
    return [future.result() for future in futures]


def usable_cores() -> int:
    return len(allowed_cpus())


def installed_tool(name: str) -> Path:
    """A program that pip installed with torchpkg, whether or not its environment is activated."""
    folders = [sysconfig.get_path("scripts"), sysconfig.get_path("scripts", "posix_user"), *os.get_exec_path()]
    found = shutil.which(name, path=os.pathsep.join(folders))
    if found is None:
        raise TorchpkgError(f"{name} is not installed.", f"Run `pip install {name}`.")
    return Path(found)


def environment_without(*prefixes: str) -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not name.startswith(prefixes)}
