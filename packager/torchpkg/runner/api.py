"""`torchpkg.Runner`."""

import json
import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from torchpkg import _native
from torchpkg.errors import InputError, TorchpkgError
from torchpkg.runner.connection import connect
from torchpkg.sdk.folder import Sdk

StrPath = str | os.PathLike[str]


class Runner:
    """A TorchScript model on an SDK's libtorch. Safe to call from several threads.

    The keywords are the flags of `torchrun-cpp`, with its defaults. The runner is loaded into this process unless that
    would be unsafe or `isolate` is set; `why_isolated` then says why it is in a child process.
    `emulate` names an ARM CPU to run as, under QEMU.
    """

    def __init__(
        self,
        model: StrPath,
        sdk: Sdk | StrPath | None = None,
        *,
        method: str = "forward",
        threads: int | None = None,
        optimize: Literal["none", "auto"] | None = None,
        precision: Literal["fp32", "fp16", "bf16", "int8"] | None = None,
        rewrites: Sequence[str] = (),
        libraries: Sequence[StrPath] = (),
        cpus: str | None = None,
        numa_node: int | None = None,
        huge_pages: bool = False,
        isolate: bool = False,
        emulate: str | None = None,
        config: StrPath | None = None,
        onednn: bool | None = None,
        device: str | None = None,
    ) -> None:
        self.sdk = sdk if isinstance(sdk, Sdk) else Sdk.open(sdk)
        options = encode_options(
            {
                "model": model,
                "method": method,
                "threads": threads,
                "optimize": optimize,
                "precision": precision,
                "rewrites": ",".join(rewrites) or None,
                "load-library": libraries,
                "cpus": cpus,
                "numa-node": numa_node,
                "huge-pages": huge_pages or None,
                "config": config,
                "onednn": None if onednn is None else "on" if onednn else "off",
                "device": device,
            }
        )
        why_isolated = f"it runs as {emulate}, under QEMU" if emulate else "isolate=True" if isolate else None
        if cpus is not None or numa_node is not None or huge_pages:
            why_isolated = "cpus, numa_node and huge_pages apply to a whole process"
        elif config is not None or onednn is False or device not in (None, "cpu"):
            why_isolated = "config, onednn and device apply to a whole process"
        link = connect(self.sdk, why_isolated, emulate)
        link.connection.open(options)
        self.why_isolated = link.why_isolated
        self._connection: _native.Connection | None = link.connection
        self._process_id = os.getpid()

    def run(self, *arguments: Any) -> Any:
        """Call the model on arrays, numbers and strings, or tuples, lists and dicts of them.

        The result has the model's own structure, with an array for each tensor.
        """
        return self._open().run(arguments)

    def bench(
        self,
        *arguments: Any,
        inputs: Sequence[StrPath] = (),
        seed: int = 0,
        warmup: int | None = None,
        iterations: int | None = None,
        duration: float | None = None,
        streams: int | None = None,
    ) -> dict[str, Any]:
        """Measure latency, in C++, and return the report of `torchrun-cpp --bench --json`.

        It runs on `arguments`, else on `inputs` as --input spells them, else on the traced shapes.
        """
        options = {"input": inputs, "seed": seed, "warmup": warmup, "iterations": iterations, "duration": duration}
        return self._request("bench", {**options, "streams": streams}, arguments)[0]

    def profile(
        self, *arguments: Any, inputs: Sequence[StrPath] = (), seed: int = 0, iterations: int | None = None
    ) -> dict[str, Any]:
        """The time of each operator in one call, on the same inputs as `bench`."""
        report = self._request("profile", {"input": inputs, "seed": seed, "iterations": iterations}, arguments)[0]
        profile: dict[str, Any] = report["profile"]
        return profile

    def example_inputs(self, inputs: Sequence[StrPath] = (), *, seed: int = 0) -> tuple[Any, ...]:
        """The seeded arguments that `bench` makes from `inputs`, or from the traced shapes."""
        arguments: tuple[Any, ...] = self._request("inputs", {"input": inputs, "seed": seed}, ())[1]
        return arguments

    def describe(self) -> dict[str, Any]:
        """The model's signature, the SDK, the settings and, after the first call, the rewrites in use."""
        return self._request("describe", {}, ())[0]

    def close(self) -> None:
        """Free the model once the calls in progress have ended. Returned arrays stay valid."""
        self._connection = None

    def __enter__(self) -> "Runner":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _open(self) -> _native.Connection:
        connection = self._connection
        if connection is None:
            raise TorchpkgError("This Runner is closed.", "Make a new one.")
        if os.getpid() != self._process_id:
            raise TorchpkgError(
                "This Runner was made before a fork, which its threads did not survive.", "Make one in each process."
            )
        return connection

    def _request(
        self, command: str, options: Mapping[str, object], arguments: tuple[Any, ...]
    ) -> tuple[dict[str, Any], Any]:
        if arguments and options.get("input"):
            raise InputError("Both arguments and `inputs` were given.", "Give one of the two.")
        report, value = self._open().request(command, encode_options(options), arguments)
        return json.loads(report), value


def encode_options(options: Mapping[str, object]) -> list[bytes]:
    encoded = []
    for name, given in options.items():
        for value in given if isinstance(given, list | tuple) else () if given is None else (given,):
            text = os.fspath(value) if isinstance(value, os.PathLike) else str(value)
            if "\0" in text:
                raise InputError(f"{name} holds a NUL character.", "Remove it.")
            encoded.append(os.fsencode(f"{name}={text}"))
    return encoded
