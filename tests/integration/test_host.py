"""--host, against a real sshd."""

import importlib.util
import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
import torch

from support import decoders, models
from support.commands import DIGIT, ROOT, SCRIPTS, run, torchpkg, torchpkg_json, unavailable
from support.sdks import edit_manifest, linked_copy
from support.sshd import eventually, serving
from torchpkg import TorchpkgError
from torchpkg.errors import BoardError
from torchpkg.estimation.chip import load_chip
from torchpkg.remote import session
from torchpkg.remote.board import board_at
from torchpkg.runner.process import RunnerProcess
from torchpkg.system.arch import Arch, host_arch
from torchpkg.system.process import OutOfTime, TimedOut, until

MODEL = DIGIT / "digit.pt"
ODD = "-a 'b\" $(touch hit) `touch hit`; *\\ 数\n!"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("sshd")) as board:
        yield board


@pytest.fixture
def board(server, monkeypatch, tmp_path):
    monkeypatch.setenv("TORCHPKG_SSH", server.ssh)
    monkeypatch.chdir(tmp_path)
    yield server
    eventually(server.is_tidy, 10)


@pytest.fixture
def remote(board, torchrun):
    return lambda *arguments, **options: torchrun("--host", "board", *arguments, **options)


@pytest.fixture
def measuring(board, native_sdk):
    """A command whose runner is at work on the board, for far longer than a test."""
    command = [SCRIPTS / "torchrun-cpp", MODEL, "--sdk", native_sdk, "--host=board", "--bench", "--duration=600"]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job ignores it
    with subprocess.Popen([*command, "--threads=1"], **options) as child:
        eventually(lambda: any(b"--duration=600" in line for line in board.processes()), 120)
        yield child
        child.kill()


def test_a_run_there_is_the_run_here_and_its_files_come_back(remote, torchrun):
    np.save("x.npy", np.random.default_rng(0).random((3, 1, 8, 8), np.float32))
    here = torchrun(MODEL, "--input=x.npy", "--output=here")
    there = remote(MODEL, "--input", "x.npy", "--output", "there/out", "--trace=t.json", "--expect=here", "--bench")
    assert there["host"] == "board" and not there["emulated"] and there["latency_ms"]["p50"] > 0
    assert [there[key] for key in ("model", "sdk", "outputs")] == [here[key] for key in ("model", "sdk", "outputs")]
    assert there["expect"]["passed"] and there["expect"]["outputs"][0]["file"] == "here/output_0.npy"
    assert Path("there/out/output_0.npy").read_bytes() == Path("here/output_0.npy").read_bytes()
    assert json.loads(Path("t.json").read_text())["traceEvents"]


def test_a_board_checks_a_plan_against_its_example(remote):
    there = remote(ROOT / "tests/data/plans/format-1-int8.plan", "--bench", "--iterations=2")
    assert there["host"] == "board" and there["standalone"] and there["example"]["passed"]


def test_a_board_generates_tokens(remote):
    torch.export.save(decoders.exported(decoders.Style()), "decoder.pt2")
    there = remote("decoder.pt2", "--generate=3", "--prompt-tokens=5", "--iterations=2")
    assert there["host"] == "board" and [there["generation"][key] for key in ("prompt_tokens", "tokens")] == [5, 3]


def test_results_come_back_through_links_and_spare_inputs_and_only_what_is_read_is_sent(remote, torchrun, board):
    torchrun(MODEL, "--output=right")
    np.save("right/patients.npy", np.arange(12345))
    Path("private").touch(mode=0o600)
    Path("trace").symlink_to("private")
    assert remote(MODEL, "--expect=right", "--trace=trace", "--iterations=1")["expect"]["passed"]
    assert json.loads(Path("private").read_text())["traceEvents"] and Path("private").stat().st_mode & 0o777 == 0o600
    assert not list(board.folder.rglob("patients.npy"))
    assert "one of the inputs" in remote(MODEL, "--expect=right", "--output=right", status=2)["error"]["cause"]
    assert "among the samples" in remote(MODEL, "--dataset=right", "--output=right/new", status=2)["error"]["cause"]
    Path("right/output_7.npy").touch()
    assert "more outputs" in remote(MODEL, "--output=right", status=2)["error"]["cause"]


def test_content_is_sent_once_and_a_command_logs_in_once(board, native_sdk):
    def call(model):
        return run(SCRIPTS / "torchrun-cpp", model, "--sdk", native_sdk, "--host=board")

    call(MODEL)
    kept, logins = board.kept(), board.logins()
    again = call(shutil.copy(MODEL, "renamed.pt"))
    assert "Sending" not in again.stderr and board.kept() == kept and board.logins() == logins + 1
    assert again.stdout.split()[:4] == ["Host", "board", "Model", "renamed.pt:"]
    models.from_source("def forward(self):\n  return 41 + 1", "renamed.pt")
    changed = call("renamed.pt")
    assert "Sending renamed.pt to board" in changed.stderr and "42" in changed.stdout
    assert len(board.kept()) == len(kept) + 1


def test_paths_and_arguments_stay_text(remote, board):
    folder = Path(ODD + "folder").absolute()
    folder.mkdir()
    source = "def forward(self, text: str, named: Dict[str, Tensor]):\n  return text, named['k'] + 1"
    models.from_source(source, folder / f"{ODD}.pt")
    np.save(folder / "x.npy", np.array([1.0, 2.0]))
    named = "named=" + json.dumps({"k": f"{folder}/x.npy:float32"})
    report = remote(folder / f"{ODD}.pt", f"--input={ODD}", "--input", named, f"--output={ODD}")
    assert report["outputs"][0]["value"] == ODD and report["model"] == f"{folder}/{ODD}.pt"
    assert np.load(f"{ODD}/output_0.npy").tolist() == [2, 3]
    assert not list(board.folder.rglob("hit")) and not Path("hit").exists()


@pytest.mark.parametrize("host", ["-oProxyCommand=touch hit", "a;touch hit", "$(touch hit)", "me@-x", "a b"])
def test_a_host_is_only_a_name(board, torchrun, host):
    assert "not a machine's name" in torchrun(MODEL, f"--host={host}", status=2)["error"]["cause"]


@pytest.mark.parametrize("host", ["impostor", "unknown"])
def test_a_host_key_that_is_wrong_or_unknown_is_refused(board, torchrun, host):
    known = (board.folder / "known_hosts").read_text()
    error = torchrun(MODEL, "--host", host, status=1)["error"]
    assert error["code"] == "connection" and "Host key verification failed" in error["cause"]
    assert (board.folder / "known_hosts").read_text() == known


def test_the_users_own_jump_host_is_used(board, torchrun):
    logins = board.logins()
    assert torchrun(MODEL, "--host=behind")["outputs"] and board.logins() == logins + 2


def test_the_runners_errors_name_the_users_files(remote):
    Path("cut.pt").write_bytes(MODEL.read_bytes()[:999])
    assert remote("cut.pt", status=2)["error"]["cause"].startswith("cut.pt ")
    assert "absent.npy does not exist" in remote(MODEL, "--input=absent.npy", status=2)["error"]["cause"]


def test_a_board_that_cannot_run_the_sdk_gets_none_of_it(remote, board, native_sdk, tmp_path):
    elsewhere = {"env": {"TORCHPKG_HOST_CACHE": str(tmp_path / "empty")}}
    other = next(arch for arch in Arch if arch is not host_arch())
    for program, script, status, cause in [
        ("uname", f"echo Linux {other.machine}", 2, f"board is {other}, and"),
        ("uname", "echo Linux armv7l", 2, "board is Linux armv7l"),
        ("getconf", "echo glibc 2.12", 2, "board has glibc 2.12, and"),
        ("df", "echo '/dev/root 9000 8000 1000 89% /'", 1, "board has 1 MB free"),
    ]:
        with board.having(program, script):
            assert cause in remote(MODEL, status=status, **elsewhere)["error"]["cause"]
    if not Path(Arch.ARM64.loader_path).exists():  # with the 64-bit libraries, such a system serves
        with board.having("getconf", "[ $1 = LONG_BIT ] && echo 32 || echo glibc 2.36"):
            error = remote(MODEL, status=2, **elsewhere)["error"]
        assert error["code"] == "wrong_cpu" and "32-bit system" in error["cause"]
    demanding = edit_manifest(linked_copy(native_sdk, tmp_path / "sdk"), cpu_floor=["sme9"])
    assert "lacks sme9" in remote(MODEL, "--sdk", demanding, status=2, **elsewhere)["error"]["cause"]
    assert not [path for path in (tmp_path / "empty").rglob("*") if path.is_file()]


def test_a_disk_that_fills_keeps_no_half_file(remote, board):
    remote(MODEL)
    kept = board.kept()
    np.save("large.npy", np.ones((9000, 1, 8, 8), np.float32))
    # GNU tar goes on after a file that it cannot write. A limit on sizes stands in for the disk.
    with board.having("tar", f'trap "" XFSZ; ulimit -f 500; exec {shutil.which("tar")} "$@"'):
        assert remote(MODEL, "--input=large.npy", status=1)["error"]["code"] == "disk_full"
    assert board.kept() == kept
    assert remote(MODEL, "--input=large.npy")["outputs"][0]["shape"] == [9000, 10]


def test_ctrl_c_stops_the_runner_there(measuring):
    os.killpg(measuring.pid, signal.SIGINT)
    assert "Interrupted" in measuring.communicate(timeout=30)[1] and measuring.returncode == 130


def test_so_does_a_kill_here(measuring, board):
    measuring.kill()
    eventually(board.is_tidy, 10)


def test_a_lost_connection_is_called_that(measuring, board):
    board.drop_connections()
    assert "The connection to board was lost" in measuring.communicate(timeout=30)[1] and measuring.returncode == 1


def test_a_board_that_hears_nothing_stops_the_work_and_that_is_a_lost_connection(board, monkeypatch):
    monkeypatch.setattr(session, "_BEAT_SECONDS", 600)
    monkeypatch.setattr(session, "_SILENCE_SECONDS", 1)
    with session.open_session("board") as there, pytest.raises(TorchpkgError, match="was lost"):
        there.run(["sleep", "600"], "", timeout=60)


def test_a_program_that_hangs_is_stopped_there_and_the_session_goes_on(board):
    with session.open_session("board") as there:
        with pytest.raises(TimedOut):
            there.run(["sleep", "600"], "", timeout=2)
        eventually(lambda: b"sleep\x00600\x00" not in board.processes(), 10)
        assert there.run(["sh", "-c", "kill -SEGV $$"], "", timeout=60).status == -signal.SIGSEGV


def test_so_is_a_runner_that_does_not_answer_and_a_lost_connection_is_no_crash(board, native_sdk):
    def is_running():
        return any(line.endswith(b"--serve-stdio\0") for line in board.processes())

    with board_at("board") as there:
        runner = RunnerProcess(native_sdk, there).open({"model": MODEL, "threads": 1})
        assert is_running()
        with pytest.raises(OutOfTime), until(time.monotonic() + 0.5):
            runner.request("bench", {"duration": 600})
        eventually(lambda: not is_running(), 10)
        runner = RunnerProcess(native_sdk, there).open({"model": MODEL, "threads": 1})
        board.drop_connections()
        with pytest.raises(BoardError, match="was lost"):
            runner.request("run")


def test_a_second_user_waits_for_the_first(measuring, board, native_sdk, tmp_path):
    command = [SCRIPTS / "torchpkg", "clean", "--host=board"]
    own_cache = {**os.environ, "TORCHPKG_HOST_CACHE": str(tmp_path)}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=own_cache) as second:
        assert "Waiting for another torchpkg on board" in second.stderr.readline()
        assert second.poll() is None and measuring.poll() is None
        measuring.terminate()
        assert second.wait(30) == 0


def test_verify_runs_there_and_sees_a_damaged_copy_which_clean_removes(board, native_sdk):
    report = torchpkg_json("verify", native_sdk, "--host=board", "--model", MODEL, "--onnx", DIGIT / "digit.onnx")
    assert report["host"] == "board"
    assert {"copy", "kernels", "consumer", "onnx"} <= {check["name"] for check in report["checks"]}
    copy = board.cache / "files" / native_sdk.manifest.files["lib/libc10.so"]
    copy.chmod(0o700)
    os.truncate(copy, 100)
    assert "lib/libc10.so: has changed on board" in torchpkg("verify", native_sdk, "--host=board", status=1).stdout
    assert torchpkg_json("clean", "--host=board")["freed_bytes"] > 1e8
    assert not [path for path in board.cache.rglob("*") if path.is_file()]


def test_compare_brings_its_page_back(board, native_sdk, tmp_path):
    other = linked_copy(native_sdk, tmp_path / "other")
    np.save("x.npy", np.ones((2, 1, 8, 8), np.float32))
    options = ["--host=board", "--input=x.npy", "--rounds=6", "--round-seconds=0.01", "--html=page.html"]
    report = torchpkg_json("compare", MODEL, native_sdk, other, *options)
    assert report["outputs_agree"] and [len(each["rounds_ms"]) for each in report["sdks"]] == [6, 6]
    assert all(each["sdk"]["path"].startswith(str(board.cache)) for each in report["sdks"])
    assert "Run on board." in Path("page.html").read_text()


@pytest.mark.extended
def test_tune_writes_a_configuration_that_serves_there(remote, native_sdk):
    options = ["--host=board", "--trials=2", "--trial-seconds=0.01", "--budget=12", "--fresh"]
    report = torchpkg_json("tune", MODEL, "--sdk", native_sdk, *options)
    assert report["trials"] and {trial["status"] for trial in report["trials"]} == {"ok"}
    assert remote(MODEL, "--config=digit.tuned.json")["settings"]["config"] == "digit.tuned.json"


@pytest.mark.extended
def test_calibrate_reads_the_boards_own_caches(board, native_sdk):
    torchpkg("calibrate", "--sdk", native_sdk, "--host=board", "--budget=1", "-o", "board.toml")
    figures = load_chip("board.toml").figures
    assert figures["l2_kib"].source == "reported by the kernel" and "measured" in figures["gemm_efficiency"].source


def test_an_sdks_own_runner_says_who_has_the_flag(native_sdk):
    assert "pip installs" in run(native_sdk.path / "bin/torchrun-cpp", MODEL, "--host=board", status=2).stderr


@pytest.mark.extended
def test_the_claims_are_checked_there_beside_onnx_runtime(board, native_sdk):
    if not importlib.util.find_spec("transformers"):
        unavailable("the extra `benchmarks` is not installed")
    run(SCRIPTS / "python", ROOT / "benchmarks/claims.py", "--host=board", "--sdk", native_sdk, "--model=LSTM")
    report = json.loads(Path("claims.json").read_text())
    assert report["passed"] and report["sdks"][0]["gemm"][0]["gflops"] > 0
    assert set(report["models"]["LSTM"]) >= {"plain", "onnxruntime", "fp32", "fp16", "bf16", "int8"}
    assert sum(claim["in_readme"] for claim in report["claims"]) == 8
    assert "8 modelled figures" in Path("claims.html").read_text()
    assert len(report["targets"]) == 10 and "onnxruntime" in report["peers"]
