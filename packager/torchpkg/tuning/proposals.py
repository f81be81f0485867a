"""What to try next: everything in order, or what Optuna's TPE expects most of."""

import json
import math
import random
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from torchpkg.tuning.space import Config, Space, key_of

_RANDOM_START = 6
_SAMPLER_TRIES = 6
_RANDOM_TRIES = 2000


def guided(space: Space, listed: Sequence[Config] | None, costs: Mapping[str, float], seed: int) -> Iterator[Config]:
    """Never the same twice. `costs`, by key, grows as the caller measures; a failure costs infinity."""
    import optuna  # slow to import

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed, n_startup_trials=_RANDOM_START))
    # Numbers keep their order, so that a good value speaks for its neighbours.
    distributions: dict[str, Any] = {
        name: optuna.distributions.IntDistribution(0, len(values) - 1)
        if len(values) > 2 and not any(isinstance(value, str) for value in values)
        else optuna.distributions.CategoricalDistribution(range(len(values)))
        for name, values in space.knobs.items()
    }
    chance = random.Random(seed)
    places: dict[str, dict[str, int]] = {}  # of what was proposed here, or measured before
    told: set[str] = set()

    def config_at(place: Mapping[str, int]) -> Config:
        return {name: space.knobs[name][place[name]] for name in space.knobs}

    def candidates() -> Iterator[dict[str, int]]:
        yield from (_place_of(config, space) for config in space.promising)
        for _ in range(_SAMPLER_TRIES):
            asked = study.ask(distributions)
            study.tell(asked, state=optuna.trial.TrialState.FAIL)  # it is told below, once it is measured
            yield asked.params
        # TPE repeats itself once it is sure. What is left to try then is one step away from the best.
        for key in sorted(told, key=lambda key: (costs[key], key)):
            steps = [{**places[key], name: n} for name, values in space.knobs.items() for n in range(len(values))]
            yield from chance.sample(steps, len(steps))
        for _ in range(_RANDOM_TRIES):
            yield {name: chance.randrange(len(values)) for name, values in space.knobs.items()}
        yield from (_place_of(config, space) for config in listed or ())

    while True:
        for key in [key for key in costs if key not in told]:
            told.add(key)
            places[key] = _place_of(json.loads(key), space)
            value = costs[key] if math.isfinite(costs[key]) else 1e300
            study.add_trial(optuna.trial.create_trial(params=places[key], distributions=distributions, value=value))
        fresh = (p for p in candidates() if key_of(config_at(p)) not in places and space.allows(config_at(p)))
        if (chosen := next(fresh, None)) is None:
            return
        places[key_of(config_at(chosen))] = chosen
        yield config_at(chosen)


def _place_of(config: Config, space: Space) -> dict[str, int]:
    return {name: list(values).index(config[name]) for name, values in space.knobs.items()}
