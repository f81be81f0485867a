"""Conan's command line, with the user's own cache, remotes and logins."""

import json
import os
import re
import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from torchpkg.errors import InputError, TorchpkgError
from torchpkg.publish.consumer import conan_arch
from torchpkg.publish.variant import Variant
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.manifest import MANIFEST_PATH
from torchpkg.system import process
from torchpkg.system.arch import host_arch
from torchpkg.system.cache import locked, scratch
from torchpkg.system.progress import log, step
from torchpkg.system.resources import CONAN


def _conan(*arguments: str | Path, variables: Mapping[str, str] | None = None) -> process.Finished:
    tools = dict.fromkeys(str(process.installed_tool(name).parent) for name in ("cmake", "ninja"))
    environment = {**os.environ, "PATH": os.pathsep.join([*tools, *os.get_exec_path()]), **(variables or {})}
    command = [process.installed_tool("conan"), *arguments, "-cc", "core:non_interactive=True"]
    return process.run(command, check=False, env=environment, timeout=4 * 3600)


def without_secrets(text: str) -> str:
    for name, value in os.environ.items():
        if name.startswith("CONAN_PASSWORD") and value:
            text = text.replace(value, "***")
    return re.sub(r"://[^/\s]*@", "://***@", text)


def _succeeded(finished: process.Finished, what: str, next_step: str) -> str:
    if finished.status != 0:
        shown = replace(finished, stdout="", stderr=without_secrets(finished.stderr))
        raise TorchpkgError(f"Conan could not {what}:\n{shown.tail}", next_step)
    return finished.stdout


def _query(*arguments: str) -> Any:
    next_step = "Check Conan's own set-up with `conan config home`."
    return json.loads(_succeeded(_conan(*arguments, "--format=json"), f"answer `conan {arguments[0]}`", next_step))


def check_remote(remote: str, variant: Variant) -> None:
    """Finds a wrong name or a server that is down before the minutes of other work."""
    names = [each["name"] for each in _query("remote", "list") if each["enabled"]]
    if remote not in names:
        raise InputError(
            f"Conan has no enabled remote {remote!r}. It has: {', '.join(names) or 'none'}.",
            "Add it with `conan remote add NAME URL`.",
        )
    error = _query("list", f"{variant.name}/*", f"--remote={remote}")[remote].get("error")
    if error:
        raise TorchpkgError(
            f"The remote {remote} cannot be used: {without_secrets(error).strip()}", _remote_advice(remote, error)
        )


def _remote_advice(remote: str, error: str) -> str:
    if re.search(r"password|credentials|authentic|permission|interactive mode|\b40[13]\b", error, re.IGNORECASE):
        return f"Log in with `conan remote login {remote}`, as a user who may upload, and run the command again."
    return "Check the server and the network, and run the command again."


def ensure_default_profile() -> None:
    """`conan install` refuses to run without one."""
    if "default" not in _query("profile", "list"):
        _succeeded(_conan("profile", "detect", "--exist-ok"), "detect a profile", "Run `conan profile detect`.")
        log.info("Conan had no default profile, so one was detected.")


def export(sdk: Sdk, variant: Variant, profile: str) -> str:
    """Puts the SDK into Conan's cache and tests it there. Returns its full reference, revisions included."""
    # Conan's cache is not safe for two writers.
    with locked("conan"), scratch() as folder:
        recipe = shutil.copytree(CONAN, folder / "recipe", ignore=shutil.ignore_patterns("__pycache__"))
        (folder / "host").write_text(profile)
        (folder / "build").write_text(f"[settings]\nos=Linux\narch={conan_arch(host_arch())}\n")
        common: list[str | Path] = ["-pr:h", folder / "host", "-pr:b", folder / "build", "--no-remote"]
        common += [f"-o={option}" for option in variant.scoped(variant.options)]
        with step(f"Putting {variant.reference} into Conan's cache"):
            naming = [f"--name={variant.name}", f"--version={variant.version}", "--test-folder=", "--format=json"]
            exported = _conan(
                "export-pkg", recipe, *naming, *common, variables={"TORCHPKG_PUBLISHED_SDK": str(sdk.path)}
            )
            graph = _succeeded(exported, "export the package", "Check the free space in `conan config home`.")
        node = next(node for node in json.loads(graph)["graph"]["nodes"].values() if node["name"] == variant.name)
        package = f"{variant.reference}#{node['rrev']}:{node['package_id']}#{node['prev']}"
        with step("Building and running the test package"):
            tested = _conan(
                "test",
                recipe / "test_package",
                variant.reference,
                *common,
                "-c",
                "tools.cmake.cmaketoolchain:generator=Ninja",
            )
        if tested.status != 0:
            _conan("remove", package, "--confirm")
        _succeeded(
            tested, "run a model with the package", "It was removed from the cache again. See `torchpkg doctor`."
        )
    return package


def upload(package: str, remote: str) -> None:
    """Only this binary goes, never another variant that happens to be in the cache."""
    # After a cut upload, a server can list the package with half of its archive, and Conan would skip it.
    # Only a download tells a whole one, which must not be overwritten, from that.
    with scratch() as folder, step(f"Looking for it on {remote}"):
        fetched = _conan("download", package, f"--remote={remote}", "-cc", f"core.cache:storage_path={folder}")
        if fetched.status == 0 and any(folder.glob(f"*/p/{MANIFEST_PATH}")):
            return
    with locked("conan"), step(f"Uploading to {remote}"):
        uploaded = _conan("upload", package, f"--remote={remote}", "--confirm", "--force")
    error = uploaded.stderr.rpartition("\nERROR: ")[2]
    _succeeded(replace(uploaded, stderr=error), f"upload to {remote}", _remote_advice(remote, error))
