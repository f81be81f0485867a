"""Long steps: their output goes to a log, their progress to the user, and a failure shows its first real error."""

import ctypes
import os
import re
import shlex
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from torchpkg.errors import TorchpkgError
from torchpkg.system.process import Command, start
from torchpkg.system.progress import log

NINJA_STATUS = "[%f/%t] "

_PR_SET_PDEATHSIG = 1
_REPORT_SECONDS = 10
_STEPS_BEFORE_GUESSING = 10
_SHOWN_LINES = 12
_ERROR = re.compile(r"CMake Error|\berror:|undefined (reference|symbol)|\bKilled\b|^\w*Error\b|No space left")
_RESUME = "Run the same command again to go on from here."


def run_logged(command: Command, log_file: Path, environment: Mapping[str, str]) -> list[str]:
    arguments = [os.fspath(argument) for argument in command]
    prctl, progress, lines = ctypes.CDLL(None).prctl, Progress(time.monotonic()), []
    with (
        log_file.open("ab", buffering=0) as kept,
        start(
            arguments,
            env={**environment, "NINJA_STATUS": NINJA_STATUS},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            # If we are killed, Ninja must still stop its compilers, or they would race the resumed ones.
            preexec_fn=lambda: prctl(_PR_SET_PDEATHSIG, signal.SIGTERM),
        ) as child,
    ):
        try:
            kept.write(os.fsencode(f"+ {shlex.join(arguments)}\n"))
            for line in child.stdout or ():
                kept.write(line.encode())
                lines.append(line.rstrip())
                if report := progress.after(lines[-1], time.monotonic()):
                    log.info("  %s", report)
        except BaseException:
            # Not SIGKILL: Ninja's compilers are in process groups that only it knows.
            os.killpg(child.pid, signal.SIGTERM)
            child.communicate()
            raise
    if child.returncode != 0:
        raise failure(Path(arguments[0]).name, lines, log_file)
    return lines


class Progress:
    def __init__(self, started: float) -> None:
        self._started = self._reported = started

    def after(self, line: str, now: float) -> str | None:
        status = re.match(r"\[(\d+)/(\d+)\] ", line)
        if status is None or now - self._reported < _REPORT_SECONDS:
            return None
        self._reported = now
        done, total, elapsed = int(status[1]), int(status[2]), now - self._started
        report = f"{done} of {total} steps in {_duration(elapsed)}"
        if done < _STEPS_BEFORE_GUESSING:
            return report
        return f"{report}; about {_duration(elapsed / done * (total - done))} left"


def _duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 100 else f"{seconds / 60:.0f} min"


def failure(program: str, lines: Sequence[str], log_file: Path) -> TorchpkgError:
    # Before Ninja's FAILED, or CMake's own error, the word is only in warnings and in probes that may fail.
    start = next((n for n, line in enumerate(lines) if line.startswith(("FAILED:", "CMake Error"))), None)
    if start is None:
        shown = list(lines[-_SHOWN_LINES:])
    elif lines[start].startswith("FAILED:"):
        output = lines[start + 2 :]  # past the command
        first = next((n for n, line in enumerate(output) if _ERROR.search(line)), 0)
        shown = [lines[start], *output[first : first + _SHOWN_LINES]]
    else:
        shown = list(lines[start : start + _SHOWN_LINES])
    ours = next((n for n, line in enumerate(shown) if re.match(r"\[\d+/\d+\] ", line) and n), len(shown))
    text = "\n".join(f"  {line[:400]}" for line in shown[:ours] if line.strip())
    if "No space left" in text:
        advice = "Free some disk space."
    elif re.search(r"\bKilled\b|out of memory|memory exhausted|code=137", text):
        advice = "The compiler was killed, most likely for lack of memory: pass a lower -j."
    else:
        advice = "Correct that."
    return TorchpkgError(f"{program} failed:\n{text}\nThe whole log is {log_file}.", f"{advice} {_RESUME}")
