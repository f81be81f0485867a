"""Exported files with random changes to their JSON. Their checksums are right, so the reader gets to see them."""

import json
import random
from collections import Counter

from support.models import edited
from support.served import Served
from torchpkg import InputError, TorchpkgError

ODD = [None, True, 0, -1, 1, 2, 7, 2**31, 2**63 - 1, -(2**63), 1e308, "", "x", [], {}, {"as_none": True}]


def places_in(value):
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, item in items:
        if key not in ("metadata", "tensor_values") or random.random() < 0.2:  # they are most of the file
            yield value, key
            yield from places_in(item)


def spoil(document):
    places = list(places_in(document))
    if not places:
        return document
    owner, key = random.choice(places)
    # What stands under the same key elsewhere keeps to the schema, and so gets furthest.
    alike = [other[its] for other, its in places if its == key and type(other[its]) is type(owner[key])]
    choice = random.random()
    if choice < 0.15:
        del owner[key]
    elif key in ("in_spec", "out_spec"):
        owner[key] = json.dumps(spoil(json.loads(owner[key])))
    else:
        owner[key] = json.loads(json.dumps(random.choice(ODD if choice < 0.4 else alike)))
    return document


def open_spoilt(sdk, originals, folder, seeds):
    """How often each outcome came. Any but a clear refusal fails."""
    served, outcomes = Served(sdk), Counter()
    for seed in seeds:
        random.seed(seed)
        member = random.choice(["models/model.json"] * 5 + ["_config.json"])

        def change(name, content, member=member):
            return json.dumps(spoil(json.loads(content))) if name.endswith(member) else content

        try:
            served.open(edited(random.choice(originals), folder / "spoilt.pt2", change))
            outcomes["opened"] += 1
        except InputError as error:
            assert "INTERNAL ASSERT" not in error.cause and error.next_step, f"seed {seed}: {error}"
            outcomes[error.code] += 1
        except TorchpkgError as error:
            raise AssertionError(f"seed {seed}: {error}") from None
    return outcomes
