"""The whole runner, rebuilt with a sanitizer, on the native SDK's libtorch."""

import shutil

import pytest

from random_models.trial import Trial
from random_models.worker import Worker
from support import exported, plans
from support.callers import call_concurrently
from support.commands import ROOT, SCRIPTS, run
from support.sdks import linked_copy, own
from support.spoiling import open_spoilt
from torchpkg.sdk.folder import PLAN_RUNTIME, RUNNER_LIBRARY, RUNNER_PROGRAM
from torchpkg.system.cmake import configure_command

pytestmark = pytest.mark.extended
# libtorch hides the type information of some classes, which the check of virtual tables needs.
CHECKS = ["-fsanitize=address,undefined", "-fno-sanitize=vptr", "-fno-sanitize-recover=all"]


def sanitized(sdk, folder, flags):
    copy = linked_copy(sdk, folder / "sdk")
    options = {
        "TORCHRUN_TORCH": copy.path,
        "TORCHRUN_TORCH_DEFINITIONS": ";".join(sdk.manifest.compile_definitions),
        "CMAKE_CXX_STANDARD": sdk.manifest.cxx_standard,
        "CMAKE_CXX_FLAGS": " ".join(["-O1", "-g1", "-DNDEBUG", *flags]),  # libtorch's layouts depend on NDEBUG
        "CMAKE_SHARED_LINKER_FLAGS": f"-Wl,--allow-shlib-undefined,-rpath,{copy.path}/lib",
    }
    run(*configure_command(ROOT / "cpp", folder / "build", *(f"-D{name}={value}" for name, value in options.items())))
    run(SCRIPTS / "cmake", "--build", folder / "build", "-j2")
    for name in (RUNNER_LIBRARY, PLAN_RUNTIME, RUNNER_PROGRAM):
        shutil.copy(folder / "build" / name.rpartition("/")[2], own(copy, name))
    return copy


@pytest.fixture(scope="module")
def checked_sdk(native_sdk, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        # libtorch keeps its registries until the end, and a spoilt size may ask for any amount of memory.
        patch.setenv("ASAN_OPTIONS", "detect_leaks=0:allocator_may_return_null=1:max_allocation_size_mb=2048")
        yield sanitized(native_sdk, tmp_path_factory.mktemp("checked"), CHECKS)


def test_random_models_under_address_and_undefined_behaviour_sanitizers(checked_sdk, tmp_path):
    call_concurrently(checked_sdk, tmp_path, "openmp", "threads=2", CHECKS)
    with Worker(checked_sdk.path, isolate=True) as worker:
        assert next(Trial(worker).failures(range(1000, 1300)), None) is None


def test_spoilt_exported_files_under_the_same(checked_sdk, tmp_path):
    originals = [
        exported.export(name, tmp_path, decompose) for name in exported.EXPORTABLE for decompose in (False, True)
    ]
    outcomes = open_spoilt(checked_sdk, originals, tmp_path, range(10_000))
    assert outcomes["opened"] > 1000 and outcomes["damaged_model"] > 1000


def test_random_models_as_plans_under_the_same(checked_sdk):
    with Worker(checked_sdk.path, isolate=True) as worker:
        assert next(Trial(worker, as_plan=True).failures(range(2000, 2100)), None) is None


def test_spoilt_plans_under_the_same(checked_sdk, tmp_path):
    outcomes = plans.run_spoilt(checked_sdk, tmp_path, range(20_000))
    assert outcomes["ran"] > 2000 and outcomes["damaged_model"] > 2000 and outcomes["bad_arguments"] > 1000


def test_concurrent_calls_under_thread_sanitizer(native_sdk, tmp_path):
    sdk = sanitized(native_sdk, tmp_path, ["-fsanitize=thread"])
    # It cannot see how libtorch and libgomp synchronise, so it watches only our code.
    options = {"TSAN_OPTIONS": "ignore_noninstrumented_modules=1 halt_on_error=1"}
    call_concurrently(sdk, tmp_path, "pthreads", "threads=1", ["-fsanitize=thread"], env=options)


def test_the_executor_and_its_threads_under_thread_sanitizer(tmp_path):
    """They use no libtorch, so it sees all of them."""
    run(*configure_command(ROOT / "tests/cpp", tmp_path, "-DSANITIZERS=thread"))
    run(SCRIPTS / "cmake", "--build", tmp_path, "-j2")
    options = {"TSAN_OPTIONS": "halt_on_error=1 die_after_fork=0"}
    chosen = "--gtest_filter=Arena.*:Executor.*:Tasks.*:Team.*"
    assert "[  PASSED  ]" in run(tmp_path / "torchrun_tests", chosen, env=options).stdout
    assert "fp32 selected" in run(tmp_path / "runner/check_kernels", 10, env=options).stdout
