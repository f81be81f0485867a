"""What calibrated int8 costs a pretrained model on real photographs, and the memory that calibrating takes.

    pip install '.[benchmarks]' && python benchmarks/calibration.py NATIVE_SDK [CROPS]

The model is ResNet-50 with its published weights. The samples are crops of the photographs that come with scikit-image,
which credits their makers. The plan is calibrated on some photographs, and judged on the others, and so is ONNX
Runtime's static quantisation.
"""

import itertools
import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
from peers import convert_onnxruntime
from peers.in_process import onnxruntime
from scipy.special import softmax
from scipy.stats import entropy
from skimage import color, data, transform
from workloads import workload

import torchpkg
from torchpkg.runner.answers import relative_error

FOR_CALIBRATION = ("astronaut", "coffee", "coins", "immunohistochemistry", "brick", "hubble_deep_field")
FOR_JUDGING = ("chelsea", "rocket", "stereo_motorcycle", "camera", "clock", "grass")
CALIBRATION_CROPS, SIDE = 48, 224
MEAN, SPREAD = np.float32([0.485, 0.456, 0.406]), np.float32([0.229, 0.224, 0.225])  # ImageNet's


def photograph(name: str) -> np.ndarray:
    found = getattr(data, name)()
    pixels = found[0] if isinstance(found, tuple) else found
    return color.gray2rgb(pixels) if pixels.ndim == 2 else pixels


def save_crops(folder: Path, names: tuple[str, ...], count: int) -> list[Path]:
    folder.mkdir()
    numbers = np.random.default_rng(0)
    for number, pixels in zip(range(count), itertools.cycle(map(photograph, names))):
        side = int(min(pixels.shape[:2]) * numbers.uniform(0.5, 1))
        top, left = (numbers.integers(size - side + 1) for size in pixels.shape[:2])
        crop = transform.resize(pixels[top : top + side, left : left + side], (SIDE, SIDE))
        np.save(folder / f"{number:04}.npy", ((crop - MEAN) / SPREAD).transpose(2, 0, 1)[None].astype(np.float32))
    return sorted(folder.iterdir())


def calibrate(sdk: torchpkg.Sdk, model: Path, samples: Path, plan: Path) -> tuple[dict, float]:
    """The report, and the runner's peak memory in MB."""
    options = ["--sdk", sdk.path, "--precision", "int8", "--calibrate", samples, "-o", plan, "--json"]
    with tempfile.TemporaryFile() as printed:
        command = psutil.Popen(
            [Path(sys.executable).with_name("torchpkg"), "optimize", model, *options], stdout=printed
        )
        peak = 0
        while command.poll() is None:
            with suppress(psutil.Error):
                peak = max([peak, *(child.memory_info().rss for child in command.children(recursive=True))])
            time.sleep(0.02)
        if command.returncode:
            raise subprocess.CalledProcessError(command.returncode, "torchpkg optimize")
        printed.seek(0)
        return json.load(printed)["calibration"], peak / 1e6


def answers_of_ours(sdk: torchpkg.Sdk, model: Path, samples: list[Path], **options: str) -> np.ndarray:
    with torchpkg.Runner(model, sdk=sdk, **options) as runner:
        return np.concatenate([runner.run(np.load(path)) for path in samples])


def answers_of_onnxruntime(model: Path, samples: list[Path]) -> np.ndarray:
    session = onnxruntime.InferenceSession(model)
    return np.concatenate([session.run(None, {session.get_inputs()[0].name: np.load(path)})[0] for path in samples])


def print_row(title: str, logits: np.ndarray, expected: np.ndarray) -> None:
    same = np.mean(logits.argmax(1) == expected.argmax(1))
    divergence = entropy(softmax(expected, 1), softmax(logits, 1), axis=1).mean()
    print(f"| {title} | {same:.1%} | {divergence:.2f} | {relative_error(logits, expected):.2g} |", flush=True)


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    sdk, model = torchpkg.Sdk.open(sys.argv[1]), workload("ResNet-50", full_size=True)
    with tempfile.TemporaryDirectory() as name:
        folder, plan, peaks = Path(name), Path(name, "model.plan"), {}
        judged = save_crops(folder / "judged", FOR_JUDGING, int(sys.argv[2]) if sys.argv[2:] else 240)
        expected = answers_of_ours(sdk, model.script, judged, optimize="none")
        print("| int8 | Same top class as fp32 | KL divergence | Relative error |\n" + "|---" * 4 + "|")
        print_row("Scales at each call", answers_of_ours(sdk, model.script, judged, precision="int8"), expected)
        for count in (CALIBRATION_CROPS // 8, CALIBRATION_CROPS):
            samples = save_crops(folder / str(count), FOR_CALIBRATION, count)
            report, peaks[count] = calibrate(sdk, model.script, samples[0].parent, plan)
            print_row(f"Calibrated on {count} crops", answers_of_ours(sdk, plan, judged), expected)
        convert_onnxruntime.calibrate(model.onnx, samples, folder / "model.onnx")
        print_row("ONNX Runtime, on the same", answers_of_onnxruntime(folder / "model.onnx", judged), expected)
    print("\nLosing most:", ", ".join(f"{each['name']} {each['relative_error']:.2g}" for each in report["layers"][:3]))
    print("Peak memory:", ", ".join(f"{peak:.0f} MB for {count} crops" for count, peak in peaks.items()))


if __name__ == "__main__":
    main()
