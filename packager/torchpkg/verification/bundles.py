"""The checks that only a bundle needs: it holds files that torchpkg did not build."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.launch import Launcher
from torchpkg.sdk.linkage import SYSTEM_LIBRARY, Linkage
from torchpkg.system.distros import DISTROS
from torchpkg.system.elf import read_elf
from torchpkg.system.progress import log
from torchpkg.verification.report import REBUILD, REBUNDLE, Check, Failure

_LIBTORCH_SYMBOL = re.compile(r"_Z[A-Z]{0,4}(2at|3c10|5torch|6caffe2|8torchpkg)\w+|torchrun_\w+")
# With these the loader lists what it finds and binds every symbol, as for `ldd -r`. No code of the program runs.
_TRACE = {"LD_TRACE_LOADED_OBJECTS": "1", "LD_BIND_NOW": "1", "LD_WARN": "1"}


def check_libtorch_symbols(sdk: Sdk, linkage: Linkage) -> Iterator[Failure]:
    offered = frozenset().union(*(elf.exports for elf in linkage.binaries.values()))
    for name, elf in linkage.binaries.items():
        missing = sorted(filter(_LIBTORCH_SYMBOL.fullmatch, elf.import_names - offered))
        if missing and name in sdk.manifest.own_files:
            yield Failure(
                name,
                f"calls {', '.join(missing[:3])}, which {sdk} lacks",
                "It was built against another libtorch. Name that SDK with --sdk, or build it against this one.",
            )


def judged_as_bundle(check: Check, sdk: Sdk, targets: Sequence[str]) -> Check:
    failures = [replace(each, cure=REBUNDLE) if each.cure == REBUILD else each for each in check.failures]
    # Most systems have small pages, and the user may be unable to link a vendor's library again.
    if check.name == "alignment" and not any(DISTROS[name].has_large_pages for name in targets):
        own = [each for each in failures if each.file in sdk.manifest.own_files]
        for each in own:
            log.warning("%s %s. %s", each.file, each.problem, each.cure)
        failures = [each for each in failures if each not in own]
    return replace(check, failures=tuple(failures))


def load_programs(sdk: Sdk, launcher: Launcher) -> list[Check]:
    programs = [
        name for name in sdk.manifest.files if name.startswith("bin/") and read_elf(sdk.path / name).interpreter
    ]
    failures = [failure for name in programs for failure in _load(sdk, name, launcher)]
    return [Check("loading", tuple(dict.fromkeys(failures)), "with an empty environment, and without running them")]


def _load(sdk: Sdk, program: str, launcher: Launcher) -> Iterator[Failure]:
    traced = launcher.run_program(sdk, sdk.path / program, only=_TRACE)
    excluded = sdk.manifest.bundle.excluded if sdk.manifest.bundle else ()
    cure = "Add the library that it needs with --add, and make the bundle again."
    if traced.status != 0:
        yield Failure(program, f"does not load:\n{traced.tail}", cure)
    # What the excluded libraries define, and need, is the target's affair.
    for line in (traced.stdout + traced.stderr).splitlines() if not excluded else ():
        found = re.fullmatch(r"\t(\S+) => (/.*) \(0x\w+\)", line)
        if found and not SYSTEM_LIBRARY.fullmatch(found[1]) and not Path(found[2]).resolve().is_relative_to(sdk.path):
            yield Failure(program, f"takes {found[2]}, from outside the bundle", cure)
        elif not found and ("not found" in line or "undefined symbol" in line):
            yield Failure(program, " ".join(line.replace(f"{sdk.path}/", "").split()), cure)
