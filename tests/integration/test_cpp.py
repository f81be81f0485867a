from support.commands import ROOT, SCRIPTS, run, unavailable


def test_the_cpp_unit_tests_pass_under_sanitizers(tmp_path):
    if not any(ROOT.joinpath(prefix, "include/gtest").exists() for prefix in ("/usr", "/usr/local")):
        unavailable("GoogleTest is not installed")
    run(SCRIPTS / "cmake", "-GNinja", "-S", ROOT / "tests/cpp", "-B", tmp_path)
    run(SCRIPTS / "cmake", "--build", tmp_path)
    assert "[  PASSED  ]" in run(tmp_path / "torchrun_tests", env={"OMP_NUM_THREADS": "3"}).stdout
