"""The recipe of libtorch-arm64 and libtorch-x86_64. `torchpkg publish` fills it with an SDK.

Any change to this file, even a comment, makes a new recipe revision, and consumers then no longer see
the binaries of the earlier one. Nothing about a single SDK may therefore be written here.
"""

from __future__ import annotations

import itertools
import json
import os
import shutil
from pathlib import Path
from typing import Any

from conan import ConanFile
from conan.errors import ConanInvalidConfiguration
from conan.tools.build import check_min_cppstd
from conan.tools.scm import Version

required_conan_version = ">=2.4"

_KML_UNITS = ("neon", "sve", "sme")


class Libtorch(ConanFile):
    description = "PyTorch's C++ library as a relocatable, verified SDK, made by torchpkg"
    license = "BSD-3-Clause, and those in share/licenses"
    homepage = "https://pytorch.org"
    package_type = "shared-library"
    settings = "os", "arch", "compiler"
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

    def _choices(self, blas: str) -> dict[str, list[str]]:
        """What "any" can stand for, the usual value first."""
        patches = ["1", "0"] if self.version in ("2.5", "2.7", "2.9") else ["0", "1"]
        return {
            "blas_variant": ["neon-gcc", "neon-bisheng"] if blas == "kml" else ["default"],
            "patch": [*patches, "2"],
            "cxx11_abi": ["False", "True"] if self.version == "2.5" else ["True", "False"],
            "toolchain": ["pinned", "system"] if self._is_arm else ["system", "pinned"],
        }

    def config_options(self) -> None:
        self.options.blas = "openblas" if self._is_arm else "mkl"

    def _candidates(self, options: Any) -> list[dict[str, str]]:
        """The binaries that these options accept, the usual one first."""
        choices = self._choices(str(options.blas))
        asked = {name: str(options.get_safe(name)) for name in choices}
        if options.blas != "kml" and asked["blas_variant"].startswith(_KML_UNITS):
            asked["blas_variant"] = "any"
        values = [usual if asked[name] == "any" else [asked[name]] for name, usual in choices.items()]
        return [{name: each[i] for i, name in enumerate(choices)} for each in itertools.product(*values)]

    def package_id(self) -> None:
        self.info.settings.rm_safe("compiler")  # the interface is libstdc++'s, whichever compiler uses it
        for name, value in self._candidates(self.info.options)[0].items():
            setattr(self.info.options, name, value)

    def compatibility(self) -> list[dict[str, list[tuple[str, str]]]]:
        # A recipe has no say in Conan's error for a missing binary. This is the last place before it.
        self.output.highlight(f"If nobody has published this variant, make it with: {self._how_to_make()}")
        return [{"options": list(each.items())} for each in self._candidates(self.options)[1:]]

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
        words += ["" if asked["toolchain"] == "any" else f"--toolchain {asked['toolchain']}"]
        words += ["&& torchpkg publish", "" if asked["label"] == "none" else f"--label {asked['label']}"]
        return " ".join(filter(None, words))

    def package(self) -> None:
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
                "or use PyTorch 2.6 or later."
            )
        abi = f"_GLIBCXX_USE_CXX11_ABI={int(manifest['cxx11_abi'])}"
        self.cpp_info.defines = [abi, *manifest["compile_definitions"]]
        self.cpp_info.includedirs = ["include", "include/torch/csrc/api/include"]
        self.cpp_info.libs = ["torch", "torch_cpu", "c10"]
        self.cpp_info.set_property("pkg_config_name", "torch")
        # CMake gets the SDK's own package, which has PyTorch's names and serves every build type.
        self.cpp_info.builddirs = ["share/cmake/Torch", "share/cmake/ATen", "share/cmake/Caffe2"]
        self.cpp_info.set_property("cmake_find_mode", "none")
        self.cpp_info.set_property("cmake_file_name", "Torch")
        self.cpp_info.set_property("cmake_target_name", "torch")
