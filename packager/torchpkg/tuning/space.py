"""The configurations that a search chooses among."""

import itertools
import json
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

Value = str | int | float | bool
Config = Mapping[str, Value]

_MOST_ENUMERATED = 200_000


def key_of(config: Config) -> str:
    return json.dumps(config, sort_keys=True)


@dataclass(frozen=True)
class Space:
    """Every combination of the knobs' values that `allows` accepts."""

    knobs: Mapping[str, Sequence[Value]]
    allows: Callable[[Config], bool] = lambda config: True
    promising: Sequence[Config] = ()  # a guided search starts with these

    def has(self, config: Config) -> bool:
        known = config.keys() == self.knobs.keys() and all(config[name] in self.knobs[name] for name in config)
        return known and self.allows(config)

    def listed(self) -> list[Config] | None:
        """None if there are too many to list."""
        if math.prod(map(len, self.knobs.values())) > _MOST_ENUMERATED:
            return None
        every = (dict(zip(self.knobs, values, strict=True)) for values in itertools.product(*self.knobs.values()))
        return [config for config in every if self.allows(config)]
