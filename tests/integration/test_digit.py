"""examples/digit, built against the moved ARM64 SDK."""

import random

import numpy as np
import pytest

from support.commands import DIGIT, SCRIPTS, run, torchpkg

HELD_OUT = np.load(DIGIT / "held_out.npz")


def pgm(pixels, white):
    return f"P5 {pixels.shape[1]} {pixels.shape[0]} {white}\n".encode() + pixels.tobytes()


def test_reads_held_out_digits_as_python_did(arm_sdk, tmp_path):
    toolchain = torchpkg("toolchain", arm_sdk).stdout.strip()
    assert run(SCRIPTS / "cmake", "-GNinja", "-S", DIGIT, "-B", tmp_path, "--toolchain", toolchain).stderr == ""
    run(SCRIPTS / "cmake", "--build", tmp_path)
    images = [pgm(image, 16) for image in HELD_OUT["images"]]
    on_paper = 255 - np.kron(HELD_OUT["images"][0], np.full((5, 5), 15, np.uint8))
    images += [(DIGIT / "seven.pgm").read_bytes(), pgm(on_paper, 255)]
    files = [tmp_path / f"{number}.pgm" for number in range(len(images))]
    for file, image in zip(files, images, strict=True):
        file.write_bytes(image)

    printed = torchpkg("exec", "--sdk", arm_sdk, tmp_path / "digit", DIGIT / "digit.pt", *files).stdout
    *digits, seven, enlarged = [int(line) for line in printed.splitlines() if line.isdigit()]
    assert digits == list(HELD_OUT["predictions"])
    assert np.mean(digits == HELD_OUT["labels"]) >= 0.97
    assert (seven, enlarged) == (7, HELD_OUT["labels"][0])


@pytest.fixture(scope="module")
def read_pgm(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pgm")
    source = """#include <iostream>
        #include "pgm.h"
        int main(int, char** argv) try { for (float p : ReadPgm(argv[1]).pixels) std::cout << p << " "; }
        catch (const std::runtime_error& error) { std::cout << "refused"; }"""
    run("g++", "-xc++", "-", "-fsanitize=address,undefined", f"-I{DIGIT}", "-o", folder / "read", input=source)

    def read(content):
        (folder / "image").write_bytes(content)
        printed = run(folder / "read", folder / "image").stdout
        return None if printed == "refused" else [float(word) for word in printed.split()]

    return read


def test_every_spelling_of_an_image_gives_its_pixels(read_pgm):
    chance = random.Random(0)
    for _ in range(40):
        width, height, white = (chance.randint(1, 5), chance.randint(1, 5), chance.choice([1, 16, 255, 256, 65535]))
        levels = [chance.randint(0, white) for _ in range(width * height)]
        gap = chance.choice([" ", "\n", "\r\n", "\t", "\n# made by GIMP\n"])
        as_text = gap.join(map(str, ["P2", width, height, white, *levels])).encode()
        header = gap.join(map(str, ["P5", width, height, white])) + "\n"
        as_bytes = header.encode() + np.array(levels, ">u2" if white > 255 else "u1").tobytes()
        for content in (as_text, as_bytes):
            assert read_pgm(content) == pytest.approx([level / white for level in levels], abs=1e-5)
        assert read_pgm(as_bytes[: chance.randrange(len(as_bytes))]) is None
