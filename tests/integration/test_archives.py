"""A model file that another zip tool has packed again."""

import zipfile

import pytest

from support.commands import DIGIT, ROOT

MODELS = [DIGIT / "digit.pt", ROOT / "tests/data/exported/2.9.1/decoder.pt2"]


def repacked(model, path, method):
    with zipfile.ZipFile(model) as old, zipfile.ZipFile(path, "w", method) as new:
        for name in old.namelist():
            with new.open(name, "w", force_zip64=True) as member:
                member.write(old.read(name))
    return path


@pytest.mark.parametrize("model", MODELS, ids=["torchscript", "export"])
def test_compressed_members_with_64_bit_sizes_give_the_same_answer(torchrun, tmp_path, monkeypatch, model):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 0)  # as if every size and offset were past 4 GiB
    ours, original = torchrun(repacked(model, tmp_path / model.name, zipfile.ZIP_DEFLATED)), torchrun(model)
    assert ours["outputs"] == original["outputs"]


def test_a_method_other_than_deflate_is_refused(torchrun, tmp_path):
    error = torchrun(repacked(MODELS[0], tmp_path / "m.pt", zipfile.ZIP_BZIP2), status=2)["error"]
    assert error["code"] == "damaged_model" and "cannot be unpacked" in error["cause"]


def test_an_encrypted_member_is_refused(torchrun, tmp_path):
    content = bytearray(MODELS[0].read_bytes())
    content[content.rindex(b"PK\1\2") + 8] |= 1  # the flags of the directory's last entry
    (tmp_path / "m.pt").write_bytes(content)
    error = torchrun("m.pt", status=2)["error"]
    assert error["code"] == "not_a_model" and "is encrypted" in error["cause"]
