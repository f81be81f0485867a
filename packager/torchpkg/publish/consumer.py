"""What `publish` leaves in the current folder: a consumer, and a host profile for this machine."""

import os
import shutil
from pathlib import Path

from torchpkg.errors import InputError
from torchpkg.publish.variant import Variant
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.launch import Launcher
from torchpkg.sdk.manifest import MANIFEST_PATH
from torchpkg.system.arch import Arch
from torchpkg.system.files import digest_of
from torchpkg.system.output_file import write_output
from torchpkg.system.progress import log
from torchpkg.system.toolchain import Toolchain

_MARK = "# Written by `torchpkg publish`"


def conan_arch(arch: Arch) -> str:
    return "armv8" if arch is Arch.ARM64 else "x86_64"


def _literal(value: str | Path) -> str:
    """A profile is a Jinja template of Python literals, in which these characters would be syntax."""
    return "".join(f"\\x{ord(character):02x}" if character in "{#=" else character for character in ascii(str(value)))


def host_profile(sdk: Sdk, toolchain: Toolchain, launcher: Launcher) -> str:
    manifest = sdk.manifest
    return f"""[settings]
os=Linux
arch={conan_arch(manifest.arch)}
build_type=Release
compiler=gcc
compiler.version={toolchain.version.partition(".")[0]}
compiler.cppstd=gnu{manifest.cxx_standard}
compiler.libcxx={"libstdc++11" if manifest.cxx11_abi else "libstdc++"}

[conf]
tools.build:compiler_executables={{'c': {_literal(toolchain.cc)}, 'cpp': {_literal(toolchain.cxx)}}}
# The SDK's libraries may need a newer glibc than the one that this compiler links against.
tools.build:exelinkflags=['-Wl,--allow-shlib-undefined']
user.torchpkg:emulator=[{", ".join(map(_literal, launcher.prefix))}]
"""


def _selecting(variant: Variant) -> str:
    """A profile's options. No default finds a labelled package, and the profile's emulator may suit only that one."""
    lines = variant.scoped(variant.selection) if "label" in variant.selection else []
    return "\n[options]\n" + "".join(f"{line}\n" for line in lines) if lines else ""


def consumer_folder(variant: Variant) -> Path:
    """Conan 2 reads a bare argument as a folder, so `conan install NAME/VERSION` needs one of that name."""
    folder = Path.cwd() / variant.name / variant.version
    for parent in (folder, *folder.parents):
        if parent.is_file() or (parent / MANIFEST_PATH).is_file():
            raise InputError(
                f"The consumer belongs in {folder}, but {parent} is {'a file' if parent.is_file() else 'an SDK'}.",
                "Run the command from another folder.",
            )
    return folder


def write_consumer(folder: Path, variant: Variant, profile: str) -> None:
    sections = {
        "requires": [variant.reference],
        "options": variant.scoped(variant.exact_selection),
        "generators": ["CMakeToolchain", "CMakeDeps", "PkgConfigDeps"],
    }
    conanfile = "\n".join(f"[{name}]\n" + "".join(f"{line}\n" for line in lines) for name, lines in sections.items())
    files = {folder / "conanfile.txt": conanfile, folder / "profile": profile + _selecting(variant)}
    for path, content in files.items():
        text = path.read_text(errors="replace") if path.is_file() else ""
        if os.path.lexists(path) and not text.startswith(_MARK):
            log.warning("%s is your own, and was left as it is. Delete it to get the one for this package.", path)
            continue
        # It cannot stay, or Conan would install another variant than the one that was just published.
        body = text.partition("\n")[2]
        if text not in ("", _marked(body)) and body != content:
            kept = path.with_name(f"{path.name}.{digest_of(text)[:8]}")
            shutil.copy2(path, kept)
            log.warning("%s may have been edited, so it is kept as %s.", path, kept.name)
        write_output(path, _marked(content).encode())


def _marked(content: str) -> str:
    return f"{_MARK}, which replaces it unless you remove this line ({digest_of(content)[:12]}).\n{content}"
