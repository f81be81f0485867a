"""Conan's command line, with the user's own cache, remotes and logins."""

import json
import os
import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from torchpkg.errors import InputError, TorchpkgError
from torchpkg.publish.consumer import conan_arch
from torchpkg.publish.variant import Variant
from torchpkg.system import process
from torchpkg.system.arch import Arch, host_arch
from torchpkg.system.progress import log
from torchpkg.system.resources import CONAN

SET_UP_ADVICE = "Check Conan's own set-up with `conan config home`."


def run(*arguments: str | Path, variables: Mapping[str, str] | None = None) -> process.Finished:
    tools = dict.fromkeys(str(process.installed_tool(name).parent) for name in ("cmake", "ninja"))
    environment = {**os.environ, "PATH": os.pathsep.join([*tools, *os.get_exec_path()]), **(variables or {})}
    command = [process.installed_tool("conan"), *arguments, "-cc", "core:non_interactive=True"]
    return process.run(command, check=False, env=environment, timeout=4 * 3600)


def without_secrets(text: str) -> str:
    for name, value in os.environ.items():
        if name.startswith("CONAN_PASSWORD") and value:
            text = text.replace(value, "***")
    return re.sub(r"://[^/\s]*@", "://***@", text)


def succeeded(finished: process.Finished, what: str, next_step: str) -> str:
    if finished.status != 0:
        shown = replace(finished, stdout="", stderr=without_secrets(finished.stderr))
        raise TorchpkgError(f"Conan could not {what}:\n{shown.tail}", next_step)
    return finished.stdout


def answer(*arguments: str | Path) -> str:
    return succeeded(run(*arguments), f"answer `conan {arguments[0]}`", SET_UP_ADVICE).removesuffix("\n")


def query(*arguments: str | Path) -> Any:
    return json.loads(answer(*arguments, "--format=json"))


def check_remote(remote: str, variant: Variant) -> None:
    """Finds a wrong name or a server that is down before the minutes of other work."""
    names = [each["name"] for each in query("remote", "list") if each["enabled"]]
    if remote not in names:
        raise InputError(
            f"Conan has no enabled remote {remote!r}. It has: {', '.join(names) or 'none'}.",
            "Add it with `conan remote add NAME URL`.",
        )
    error = query("list", f"{variant.name}/*", f"--remote={remote}")[remote].get("error")
    if error:
        raise remote_error(remote, error)


def remote_error(remote: str, error: str) -> TorchpkgError:
    cause = f"The remote {remote} cannot be used: {without_secrets(error).strip()}"
    return TorchpkgError(cause, remote_advice(remote, error))


def remote_advice(remote: str, error: str) -> str:
    if re.search(r"password|credentials|authentic|permission|interactive mode|\b40[13]\b", error, re.IGNORECASE):
        return f"Log in with `conan remote login {remote}`, as a user who may upload, and run the command again."
    return "Check the server and the network, and run the command again."


def ensure_default_profile() -> None:
    """`conan install` refuses to run without one."""
    if "default" not in query("profile", "list"):
        succeeded(run("profile", "detect", "--exist-ok"), "detect a profile", "Run `conan profile detect`.")
        log.info("Conan had no default profile, so one was detected.")


@dataclass(frozen=True)
class Workspace:
    """A copy of the recipe, since Conan writes beside it, and profiles that owe nothing to the user's."""

    recipe: Path
    profiles: tuple[str | Path, ...]

    @classmethod
    def make(cls, folder: Path, host_profile: str) -> "Workspace":
        recipe = shutil.copytree(CONAN, folder / "recipe", ignore=shutil.ignore_patterns("__pycache__"))
        (folder / "host").write_text(host_profile)
        (folder / "build").write_text(bare_profile(host_arch()))
        return cls(recipe, ("-pr:h", folder / "host", "-pr:b", folder / "build", "--no-remote"))

    def export(self, sdk: Path, variant: Variant, *arguments: str, journal: Path | None = None) -> str:
        """Gives the package's full reference, revisions included."""
        variables = {"TORCHPKG_PUBLISHED_SDK": str(sdk), "TORCHPKG_PUBLISH_JOURNAL": str(journal or "")}
        arguments += (*variant.naming, *variant.option_flags, "--test-folder=", "--format=json")
        exported = run("export-pkg", self.recipe, *self.profiles, *arguments, variables=variables)
        advice = "Check the free space in `conan config home` and in torchpkg's cache."
        node = json.loads(succeeded(exported, "export the package", advice))["graph"]["nodes"]["0"]
        return f"{variant.reference}#{node['rrev']}:{node['package_id']}#{node['prev']}"


def bare_profile(arch: Arch) -> str:
    return f"[settings]\nos=Linux\narch={conan_arch(arch)}\n"
