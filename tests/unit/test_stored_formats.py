"""The `format` of a manifest and of a chip file. A tuned configuration's is tested with the runner."""

import json
from pathlib import Path

import pytest

from support.commands import ROOT
from torchpkg import InputError, Sdk
from torchpkg.estimation.chip import load_chip

MANIFEST = json.loads((ROOT / "tests/data/manifest-format-1.json").read_text())
CHIP = ROOT / "tests/data/chip-format-1.toml"


def manifest_in(spelling):
    path = Path("sdk/share/torchpkg/manifest.json")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(MANIFEST).replace('"format": 1,', f'"format": {spelling},' if spelling else ""))
    return Sdk.open("sdk").manifest


def chip_in(spelling):
    Path("mine.toml").write_text(CHIP.read_text().replace("format = 1", f"format = {spelling}" if spelling else ""))
    return load_chip("mine.toml")


@pytest.mark.parametrize("read", [manifest_in, chip_in])
def test_a_format_is_a_number_however_it_is_spelt(read):
    assert read("1.0") == read("1e0") == read("1")
    for spelling in ('"1"', "true", "1.5", "0", "-1", "[1]", *(["null"] if read is manifest_in else [])):
        with pytest.raises(InputError) as refusal:
            read(spelling)
        assert f"has format {spelling}, which is not a whole number" in refusal.value.cause
    with pytest.raises(InputError, match="lacks 'format'"):
        read(None)
    with pytest.raises(InputError, match=r"format 2.0.*\nUpgrade"):
        read("2.0")
