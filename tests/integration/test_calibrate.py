from support.commands import DIGIT, torchpkg_json


def test_calibration_writes_a_chip_that_estimate_takes(native_sdk, tmp_path):
    figures = torchpkg_json("calibrate", "--sdk", native_sdk, "-o", "这台.toml", "--budget", "1", cwd=tmp_path)[
        "figures"
    ]
    assert {"gemm_efficiency", "core_memory_gbps", "call_us", "winograd_cycles"} <= set(figures)
    result = torchpkg_json("estimate", DIGIT / "digit.onnx", "--chip", "这台.toml", "--input", "1x1x8x8", cwd=tmp_path)
    assert (result["chip"], result["basis"]) == ("这台", "calibrated") and result["latency_ms"] > 0
