"""A kernel's configurations as users write them: a list, or a space with constraints."""

import re
from collections.abc import Sequence
from typing import Annotated, Any

import msgspec
import simpleeval

from torchpkg.errors import InputError
from torchpkg.tuning.space import Config, Space, Value, key_of

FORMS = 'Write a list such as [{"TILE": 8}, {"TILE": 16}], or {"space": {"TILE": [8, 16]}, "constraints": [...]}.'

_Text = Annotated[str, msgspec.Meta(min_length=1, max_length=10_000, pattern=r"^[^\r\n\0]*\Z")]
_Value = _Text | int | float | bool
_FUNCTIONS = {"min": min, "max": max, "numbers": lambda text: [int(n) for n in re.findall(r"\b[0-9]+\b", str(text))]}


class KernelConfigs(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    configs: Annotated[list[dict[str, _Value]], msgspec.Meta(max_length=100_000)] = []
    space: Annotated[dict[str, Annotated[list[_Value], msgspec.Meta(min_length=1)]], msgspec.Meta(max_length=64)] = {}
    constraints: list[Annotated[str, msgspec.Meta(max_length=1000)]] = []
    # The same as tune-kernel's flags, which override them.
    operator: str | None = None
    inputs: list[str] = []
    reference: str | None = None

    @property
    def keys(self) -> set[str]:
        return {*self.space, *(key for config in self.configs for key in config)}

    def to_search(self) -> Space | Sequence[Config]:
        constraints = [_Constraint(text) for text in self.constraints]

        def allows(config: Config) -> bool:
            return all(constraint.holds(config) for constraint in constraints)

        if self.configs:
            return list(filter(allows, self.configs))
        return Space({name: _distinct(values) for name, values in self.space.items()}, allows)


def parse_configs(document: Any, origin: str) -> KernelConfigs:
    try:
        parsed = msgspec.convert(
            {"configs": document} if isinstance(document, list | tuple) else document, KernelConfigs
        )
    except (msgspec.ValidationError, RecursionError) as error:
        cause = re.sub(r"Expected `str` matching regex .*? - at", "A value has more than one line - at", str(error))
        raise InputError(f"{origin}: {cause}.", FORMS) from error
    if bool(parsed.configs) == bool(parsed.space):
        raise InputError(f"{origin} has {'both configs and a space' if parsed.space else 'no configuration'}.", FORMS)
    return parsed


def _distinct(values: Sequence[Value]) -> list[Value]:
    return list({key_of({"": value}): value for value in values}.values())


class _Constraint:
    def __init__(self, text: str) -> None:
        self._text = text
        self._evaluator = simpleeval.SimpleEval(functions=_FUNCTIONS)
        try:
            self._parsed = self._evaluator.parse(text)
        except (simpleeval.InvalidExpression, SyntaxError, ValueError, RecursionError, MemoryError) as error:
            raise self._refusal(error) from error

    def holds(self, config: Config) -> bool:
        # msKL's users write numbers as strings.
        self._evaluator.names = {
            name: int(value) if isinstance(value, str) and re.fullmatch(r"-?[0-9]{1,18}", value) else value
            for name, value in config.items()
        }
        try:
            return bool(self._evaluator.eval(self._text, self._parsed))
        except ZeroDivisionError:
            return False
        except (
            simpleeval.InvalidExpression,
            ArithmeticError,
            LookupError,
            TypeError,
            ValueError,
            RecursionError,
        ) as error:
            raise self._refusal(error) from error

    def _refusal(self, error: Exception) -> InputError:
        return InputError(
            f"The constraint {self._text!r} cannot be evaluated: {error}.",
            "Write it in Python's syntax over the keys, such as `ROWS * COLUMNS <= 64 and numbers(TILE)[0] > 4`.",
        )
