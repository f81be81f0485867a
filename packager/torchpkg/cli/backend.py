from pathlib import Path

import click
import msgspec

from torchpkg.backend.install import add_backend, backend_named, remove_backend
from torchpkg.backend.project import new_project
from torchpkg.cli.common import (
    EXISTING_FILE,
    EXISTING_FOLDER,
    Positive,
    json_option,
    offline_option,
    sdk_option,
    show,
    table,
)
from torchpkg.cli.mode_option import mode_option
from torchpkg.errors import InputError
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.launch import launcher_for


@click.group("backend", no_args_is_help=False)
def command() -> None:
    """Add a hardware backend to an SDK, without rebuilding libtorch."""


@command.command()
@click.argument("name")
@json_option
def new(name: str, as_json: bool) -> None:
    """Write a project in NAME/, for a simulated device that you then replace."""
    folder = new_project(name, Path())
    text = f"Wrote {folder}/, with a simulated device. Next: torchpkg backend build {name} --sdk SDK"
    show({"name": name, "path": str(folder.resolve())}, text, as_json)


@command.command()
@click.argument("project", metavar="DIR", type=EXISTING_FOLDER)
@sdk_option
@click.option("--driver-root", type=EXISTING_FOLDER, help="The folder with the vendor's include/ and lib/.")
@offline_option
@json_option
def build(project: Path, sdk_folder: Path | None, driver_root: Path | None, offline: bool, as_json: bool) -> None:
    """Compile a backend, and put it in the SDK with the vendor's libraries."""
    sdk, backend = add_backend(project, Sdk.open(sdk_folder).path, driver_root, offline=offline)
    text = f"Added {backend.name} to {sdk.path}, and verified it. Next: torchpkg backend test {backend.name} --sdk SDK"
    show({"sdk": str(sdk.path), **msgspec.structs.asdict(backend)}, text, as_json)


@command.command()
@click.argument("name")
@sdk_option
@click.option("--model", "models", multiple=True, type=EXISTING_FILE, help="A traced model to try as well.")
@mode_option
@click.option("--only", metavar="TEXT", help="Run the cases that have this in their 'group, name'.")
@click.option("--timeout", type=Positive(86400), default=120, help="Seconds for each call.")
@offline_option
@json_option
def test(
    name: str,
    sdk_folder: Path | None,
    models: tuple[Path, ...],
    mode: str | None,
    only: str | None,
    timeout: float,
    offline: bool,
    as_json: bool,
) -> int:
    """Hold a backend's answers against the CPU's, and look for leaks."""
    from torchpkg.backend.suite import run_suite  # NumPy is slow to import

    sdk = Sdk.open(sdk_folder)
    backend_named(name, sdk)
    launcher = launcher_for(sdk, offline=offline)
    report = run_suite(sdk, name, launcher, models=models, mode=mode, only=only, timeout=timeout)
    if not report.outcomes:
        raise InputError(f"--only {only!r} matches no case.", "Give a group, such as views, or a word of a name.")
    show(report.as_json(), report.describe(), as_json)
    return 0 if report.passed else 1


@command.command("list")
@sdk_option
@json_option
def list_backends(sdk_folder: Path | None, as_json: bool) -> None:
    """Show an SDK's backends."""
    sdk = Sdk.open(sdk_folder)
    backends = sdk.manifest.backends
    text = table([(each.name, each.library) for each in backends]) if backends else f"{sdk.path} has no backends."
    show({"sdk": str(sdk.path), "backends": msgspec.to_builtins(backends)}, text, as_json)


@command.command()
@click.argument("name")
@sdk_option
@json_option
def remove(name: str, sdk_folder: Path | None, as_json: bool) -> None:
    """Take a backend and its vendor's libraries out of an SDK."""
    sdk = remove_backend(name, Sdk.open(sdk_folder).path)
    show({"sdk": str(sdk.path), "removed": name}, f"Removed {name} from {sdk.path}.", as_json)
