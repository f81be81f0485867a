"""Python's keywords as the runner's options. Both come from the runner's own table."""

import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from torchpkg import _native
from torchpkg._native import Scope
from torchpkg.errors import InputError
from torchpkg.sdk.launch import Launcher

Function = TypeVar("Function", bound=Callable[..., Any])

_PLACEHOLDERS = {option.name: option.value for option in _native.options()}


class Keywords:
    """Those of the options that have one of these scopes."""

    def __init__(self, *scopes: Scope) -> None:
        self._options = {each.key: each for each in _native.options() if each.key and each.scope in scopes}

    def shown(self, function: Function) -> Function:
        """Has `help` and `inspect` list them in place of the function's last parameter, `**options`."""
        signature = inspect.signature(function)
        named = [inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=None) for key in self._options]
        parameters = [*list(signature.parameters.values())[:-1], *named]
        vars(function)["__signature__"] = signature.replace(parameters=parameters)
        return function

    def by_flag(self, keywords: Mapping[str, Any]) -> dict[str, object]:
        flags: dict[str, object] = {}
        for key, value in keywords.items():
            option = self._options.get(key)
            if option is None:
                raise TypeError(f"There is no keyword {key!r}. Choose among: {', '.join(self._options)}.")
            if value is not None and option.value == "on|off":
                value = "on" if value else "off"
            elif option.value is None:
                value = bool(value) or None
            elif option.is_comma_list:
                value = ",".join(value or ()) or None
            flags[option.name] = value
        return flags

    def asked_for(self, keywords: Mapping[str, Any]) -> list[str]:
        """Those that are given, and not as the default that needs nothing done."""
        flags = self.by_flag({key: value for key, value in keywords.items() if key in self._options})
        return [key for key, option in self._options.items() if flags.get(option.name) not in (None, "on", "cpu")]


def names_a_file(option: str) -> bool:
    return _PLACEHOLDERS.get(option) in ("FILE", "DIR", "PATH") and option not in ("sdk", "output", "trace")


def map_options(arguments: Sequence[str | Path], change: Callable[[str, str], str | None]) -> list[str]:
    """A command line of the runner, with `change(name, value)` for each value. None removes that option."""
    mapped: list[str] = []
    remaining, has_options = map(str, arguments), True
    for argument in remaining:
        name, equals, value = argument.removeprefix("--").partition("=")
        if not has_options or argument == "-" or not argument.startswith("-"):
            mapped.append(change("model", argument) or argument)
        elif argument.startswith("--") and _PLACEHOLDERS.get(name):
            given = value if equals else next(remaining, None)
            if given is None:
                raise InputError(f"--{name} needs a value.", "See `torchrun-cpp --help`.", "bad_option")
            if (changed := change(name, given)) is not None:
                mapped += [f"--{name}={changed}"] if equals else [argument, changed]
        else:
            has_options = argument != "--"
            mapped.append(argument)
    return mapped


def as_several(given: Any) -> Sequence[Any]:
    return given if isinstance(given, list | tuple) else () if given is None else (given,)


def encode_options(options: Mapping[str, object], launcher: Launcher | None = None) -> list[bytes]:
    encoded = []
    for name, given in options.items():
        for value in as_several(given):
            text = os.fspath(value) if isinstance(value, os.PathLike) else str(value)
            if "\0" in text:
                raise InputError(f"{name} holds a NUL character.", "Remove it.")
            encoded.append(os.fsencode(f"{name}={launcher.option(name, text) if launcher else text}"))
    return encoded
