"""Runs the installed commands as a user would."""

import json
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent.parent
DIGIT = ROOT / "examples" / "digit"
SCRIPTS = Path(sysconfig.get_path("scripts"))


def run(*command, status=0, env=None, **options):
    """Runs a program, and checks its exit status and that it ended with a message rather than a dump."""
    environment = {**os.environ, "PATH": f"{SCRIPTS}:{os.environ['PATH']}", **(env or {})}
    finished = subprocess.run(
        [os.fspath(part) if isinstance(part, os.PathLike) else str(part) for part in command],
        env=environment,
        capture_output=True,
        errors="replace",
        timeout=1200,
        **options,
    )
    assert finished.returncode == status, finished.stdout[-3000:] + finished.stderr[-3000:]
    for dump in ("Traceback (most recent", "terminate called", "frame #"):
        assert dump not in finished.stderr, finished.stderr
    return finished


def torchpkg(*arguments, **options):
    return run(SCRIPTS / "torchpkg", *arguments, **options)


def torchpkg_json(*arguments, **options):
    return json.loads(torchpkg(*arguments, "--json", **options).stdout)


def unavailable(reason):
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)  # noqa: TID251


def require(program):
    if shutil.which(program) is None:
        unavailable(f"{program} is not installed")


def in_namespace(kind, *command):
    """The command in a private network or mount namespace."""
    prefix = ["unshare", "--map-root-user", f"--{kind}"]
    if not shutil.which("unshare") or subprocess.run([*prefix, "true"], capture_output=True).returncode != 0:
        unavailable("this system allows no namespaces")
    return [*prefix, *command]
