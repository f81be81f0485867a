"""The recipe of libtorch-arm64 and libtorch-x86_64. `torchpkg publish` fills it with an SDK.

Any change to this file, even a comment, makes a new recipe revision, to which `publish` must then copy every
binary of the earlier ones. Nothing about a single SDK may therefore be written here, and every SDK must work with it.
"""

from __future__ import annotations

import fcntl
import itertools
import json
import os
import re
import shlex
import shutil
from pathlib import Path
from typing import Any

from conan import ConanFile
from conan.errors import ConanInvalidConfiguration
from conan.tools.build import check_min_cppstd
from conan.tools.scm import Version

required_conan_version = ">=2.4"

_KML_UNITS = ("neon", "sve", "sme")
_ROOT = "\0"  # stands for the package's folder until flags are split into words, since that may hold spaces
_CMAKE_TARGETS = {"torchrun": "torchpkg::runner", "torchpkg-runtime": "torchpkg::runtime"}
_RUNTIME = "lib/torchpkg/libstdc++.so.6"


def _read_pc(path: Path) -> dict[str, list[str]]:
    """The words of the fields that a consumer needs."""
    values = {"pcfiledir": f"{_ROOT}/lib/pkgconfig"}
    for name, value in re.findall(r"^([\w.]+) *[=:] *(.*)", path.read_text(encoding="utf-8"), re.MULTILINE):
        value = re.sub(r"\$\{(\w+)\}", lambda match: values[match[1]], value)
        values[name] = value.replace(f"{_ROOT}/lib/pkgconfig/../..", _ROOT)
    return {name: shlex.split(values.get(name, "")) for name in ("Requires", "Cflags", "Libs")}


class Libtorch(ConanFile):
    description = "PyTorch's C++ library as a relocatable, verified SDK, made by torchpkg"
    license = "BSD-3-Clause, and those in share/licenses"
    homepage = "https://pytorch.org"
    package_type = "shared-library"
    settings = "os", "arch", "compiler"
    # By default a dependent's ID would hold only "2.5", whichever string ABI and patch it was compiled against.
    # package_id_abi_options would spare it a rebuild for another BLAS, but misses dependents with no package_type.
    package_id_non_embed_mode = package_id_unknown_mode = "full_package_mode"
    package_id_embed_mode = "full_mode"
    # "any" takes the usual binary, or else another one that runs on every CPU.
    options = {
        "blas": ["ANY"],
        "mkldnn": [True, False],
        "blas_variant": ["ANY"],
        "patch": ["ANY"],
        "cxx11_abi": ["any", True, False],
        "toolchain": ["any", "pinned", "system"],
        "label": ["ANY"],
    }
    default_options = {
        "mkldnn": True,
        "blas_variant": "any",
        "patch": "any",
        "cxx11_abi": "any",
        "toolchain": "any",
        "label": "none",
    }

    @property
    def _is_arm(self) -> bool:
        return str(self.name).endswith("arm64")

    def _choices(self, blas: str, libcxx: str | None) -> dict[str, list[str]]:
        """What "any" can stand for, the usual value first."""
        patches = ["1", "0"] if self.version in ("2.5", "2.7", "2.9") else ["0", "1"]
        old_first = self.version == "2.5" and libcxx != "libstdc++11"
        return {
            "cxx11_abi": ["False", "True"] if old_first else ["True", "False"],  # it outranks the others
            "blas_variant": ["neon-gcc", "neon-bisheng"] if blas == "kml" else ["default"],
            "patch": [*patches, "2"],
            "toolchain": ["pinned", "system"] if self._is_arm else ["system", "pinned"],
        }

    def config_options(self) -> None:
        self.options.blas = "openblas" if self._is_arm else "mkl"

    def _candidates(self, options: Any, settings: Any) -> list[dict[str, str]]:
        """The binaries that these options accept, the usual one first."""
        choices = self._choices(str(options.blas), settings.get_safe("compiler.libcxx"))
        asked = {name: str(options.get_safe(name)) for name in choices}
        if options.blas != "kml" and asked["blas_variant"].startswith(_KML_UNITS):
            asked["blas_variant"] = "any"
        values = [usual if asked[name] == "any" else [asked[name]] for name, usual in choices.items()]
        return [{name: each[i] for i, name in enumerate(choices)} for each in itertools.product(*values)]

    def package_id(self) -> None:
        for name, value in self._candidates(self.info.options, self.info.settings)[0].items():
            setattr(self.info.options, name, value)
        self.info.settings.rm_safe("compiler")  # the interface is libstdc++'s, whichever compiler uses it

    def compatibility(self) -> list[dict[str, list[tuple[str, str]]]]:
        # A recipe has no say in Conan's error for a missing binary. This is the last place before it.
        self.output.highlight(f"If no compatible package is found either, make one with: {self._how_to_make()}")
        return [{"options": list(each.items())} for each in self._candidates(self.options, self.settings)[1:]]

    def validate(self) -> None:
        arch = "armv8" if self._is_arm else "x86_64"
        if self.settings.os != "Linux" or self.settings.arch != arch:
            raise ConanInvalidConfiguration(
                f"it is for Linux on {arch}, but the host profile is for {self.settings.os} on {self.settings.arch}. "
                f"Pass -s:h arch={arch}, or the profile that `torchpkg publish` wrote: -pr:h {self.ref}/profile"
            )
        if not str(self.settings.get_safe("compiler.libcxx", "libstdc++")).startswith("libstdc++"):
            raise ConanInvalidConfiguration("it uses libstdc++. Set compiler.libcxx=libstdc++11.")
        if self.settings.get_safe("compiler.cppstd"):
            check_min_cppstd(self, 20 if Version(self.version) >= "2.13" else 17)

    def validate_build(self) -> None:
        if not os.environ.get("TORCHPKG_PUBLISHED_SDK"):
            raise ConanInvalidConfiguration(f"nobody has published this variant. Make it with: {self._how_to_make()}")

    def _how_to_make(self) -> str:
        asked = {name: str(value) for name, value in self.options.items()}
        release = self.version if asked["patch"] == "any" else f"{self.version}.{asked['patch']}"
        words = [f"torchpkg build --torch {release}", "" if self._is_arm else "--arch x86_64"]
        words += ["" if asked["blas"] == "mkl" else f"--blas {asked['blas'].replace('custom', 'FILE')}"]
        words += ["--mkldnn" if asked["mkldnn"] == "True" else "--no-mkldnn"]
        words += [f"--blas-variant {asked['blas_variant']}" if asked["blas_variant"].startswith(_KML_UNITS) else ""]
        words += ["--blas-root DIR" if asked["blas_variant"] == "own" else ""]
        words += [{"True": "--cxx11-abi", "False": "--no-cxx11-abi"}.get(asked["cxx11_abi"], "")]
        words += ["" if asked["toolchain"] == "any" else f"--toolchain {asked['toolchain']}"]
        words += ["&& torchpkg publish", "" if asked["label"] == "none" else f"--label {asked['label']}"]
        return " ".join(filter(None, words))

    def package(self) -> None:
        if journal := os.environ.get("TORCHPKG_PUBLISH_JOURNAL"):
            # Conan abandons this folder if it is stopped. The lock lasts for as long as this process might write to it.
            descriptor = os.open(journal, os.O_WRONLY | os.O_APPEND)
            fcntl.flock(descriptor, fcntl.LOCK_SH)
            os.write(descriptor, os.fsencode(Path(self.package_folder).parent) + b"\n")
        shutil.copytree(os.environ["TORCHPKG_PUBLISHED_SDK"], self.package_folder, dirs_exist_ok=True)

    def package_info(self) -> None:
        manifest = json.loads(Path(self.package_folder, "share/torchpkg/manifest.json").read_bytes())
        libcxx = self.settings.get_safe("compiler.libcxx")
        if manifest["cxx11_abi"] and libcxx == "libstdc++":
            raise ConanInvalidConfiguration("it has the new string ABI. Set compiler.libcxx=libstdc++11.")
        if not manifest["cxx11_abi"] and libcxx == "libstdc++11":
            self.output.warning(
                "This libtorch has the old string ABI, so code that uses it gets _GLIBCXX_USE_CXX11_ABI=0 and cannot "
                "pass a std::string to your other libstdc++11 packages. Build those with compiler.libcxx=libstdc++, "
                "or publish a libtorch with the new ABI: `torchpkg build --torch 2.9.1`, or `torchpkg build "
                "--cxx11-abi`, which compiles PyTorch."
            )
        root = Path(self.package_folder)
        modules = {path.stem: _read_pc(path) for path in sorted(root.glob("lib/pkgconfig/*.pc"))}
        if "torchrun" not in modules and (root / _RUNTIME).exists():  # an older SDK, whose torch.pc leaves it out
            modules["torch"]["Libs"] += [f"{_ROOT}/{_RUNTIME}", f"-Wl,-rpath,{_ROOT}/lib/torchpkg"]
        for name, fields in modules.items():
            component = self.cpp_info.components[name]
            component.set_property("pkg_config_name", name)
            component.set_property("cmake_target_name", _CMAKE_TARGETS.get(name, name))
            component.requires = [each for each in re.split("[ ,]", " ".join(fields["Requires"])) if each in modules]
            self._add_flags(component, fields["Cflags"], fields["Libs"])
            self._split_libraries(component)
        self.cpp_info.set_property("pkg_config_name", "torch")
        # CMake gets the SDK's own package, which has PyTorch's names and serves every build type.
        # CMakeToolchain looks for it through the components, and CMakeConfigDeps through the root.
        for info in (self.cpp_info, self.cpp_info.components["torch"]):
            info.builddirs = ["share/cmake/Torch", "share/cmake/ATen", "share/cmake/Caffe2", "share/cmake/torchpkg"]
        self.cpp_info.set_property("cmake_find_mode", "none")
        self.cpp_info.set_property("cmake_file_name", "Torch")
        self.cpp_info.set_property("cmake_target_name", "torch")

    def _split_libraries(self, component: Any) -> None:
        """Conan wants one library in a component. Each needs the next, as on the linker's command line."""
        others, component.libs = component.libs[1:], component.libs[:1]
        for name in others:
            component.requires.append(name)
            component = self.cpp_info.components[name]
            component.libs = [name]
            component.set_property("pkg_config_name", name)

    def _add_flags(self, component: Any, cflags: list[str], libs: list[str]) -> None:
        def values(words: list[str], flag: str) -> list[str]:
            return [word[2:].replace(_ROOT, self.package_folder) for word in words if word.startswith(flag)]

        def others(words: list[str], flags: tuple[str, ...], spacer: str) -> list[str]:
            kept = [word for word in words if not word.startswith(flags)]
            if not re.search(r"[\s']", self.package_folder):
                return [word.replace(_ROOT, self.package_folder) for word in kept]
            # Conan writes these unquoted. pkgconf would lose our quotes too, unless an -I or -L keeps them apart.
            return [shlex.quote(each.replace(_ROOT, self.package_folder)) for word in kept for each in (word, spacer)]

        component.defines, component.includedirs = values(cflags, "-D"), values(cflags, "-I")
        component.cxxflags = others(cflags, ("-D", "-I", "-std="), f"-I{_ROOT}/include")  # cppstd gives the standard
        component.libdirs, names = values(libs, "-L"), values(libs, "-l")
        component.libs = [name for name in names if Path(self.package_folder, f"lib/lib{name}.so").exists()]
        component.system_libs = [name for name in names if name not in component.libs]
        component.exelinkflags = others(libs, ("-L", "-l"), f"-L{_ROOT}/lib")
        component.sharedlinkflags = list(component.exelinkflags)
