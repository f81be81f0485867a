"""Marked sources, files of configurations, and the space of a model's settings."""

import csv
import io
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.commands import ROOT
from support.machines import PAGES, write_machine
from torchpkg import InputError, Sdk
from torchpkg.sdk.manifest import read_manifest
from torchpkg.system.user_files import read_document
from torchpkg.tuning.config_file import cpp_lines, environment_lines
from torchpkg.tuning.journal import Trial
from torchpkg.tuning.kernel import trials_csv
from torchpkg.tuning.kernel_configs import parse_configs
from torchpkg.tuning.markers import MarkedSource
from torchpkg.tuning.settings_space import settings_of, settings_space


@pytest.mark.parametrize(
    ("source", "config", "expected"),
    [
        ("using A = S<1, 2>; // tunable", {"A": "S<3>"}, "using A = S<3>; // tunable"),
        ("const int n=1;//tunable \t", {"n": 8}, "const int n= 8;//tunable \t"),
        ("bool b = x == y; // tunable", {"b": False}, "bool b = false; // tunable"),
        ("\tfoo(1),  //  tunable : My Call", {"MyCall": "bar(2),"}, "\tbar(2),  //  tunable : My Call"),
        ("#pragma unroll 2 // tunable: U", {"U": "#pragma unroll 4"}, "#pragma unroll 4 // tunable: U"),
        ("// n = 1; // tunable\nn = 2; // tunable", {"n": 5}, "// n = 1; // tunable\nn = 5; // tunable"),
        ("/*\nn = 1; // tunable\n*/ n = 2; // tunable", {"n": 5}, "/*\nn = 1; // tunable\n*/ n = 5; // tunable"),
        ("n = 1; // tunable\nn = 2; // tunable", {"n": 5}, "n = 5; // tunable\nn = 2; // tunable"),
        ("n = 1; /* 块 */ // 大小 // tunable", {"n": 5}, "n = 5; /* 块 */ // 大小 // tunable"),
        ('s = "a//b/*"; // tunable\nn = 1\'000; // tunable', {"n": 5}, 's = "a//b/*"; // tunable\nn = 5; // tunable'),
        ("n = 1; // tunable", {"n": r"\1 $x"}, r"n = \1 $x; // tunable"),
    ],
)
def test_markers_follow_mskls_rules(source, config, expected):
    assert MarkedSource(source.encode(), "k.cpp").with_values(config).decode() == expected


@given(
    st.lists(st.text("块大小 =;/*\"'é", max_size=12), min_size=3, max_size=3),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "gbk"]),
    st.integers(),
)
def test_all_but_the_value_keeps_its_bytes(comments, ending, encoding, value):
    def source(number):
        lines = [f"int a = {number}; // {comments[0]} // tunable", f"// {comments[1]}", f"int b = 1; // {comments[2]}"]
        return ending.join(lines).encode(encoding)

    assert MarkedSource(source(0), "k.cpp").with_values({"a": value}) == source(value)


@given(st.binary(max_size=60).map(lambda junk: junk.replace(b"\0", b"")))
def test_no_values_change_nothing(junk):
    content = junk + b" = 1; // tunable"
    assert MarkedSource(content, "k.cpp").with_values({}) == content


def test_a_key_without_a_marker_and_utf_16_are_errors():
    with pytest.raises(InputError, match="marked for 'Tiel'") as refusal:
        MarkedSource(b"int Tile = 1; // tunable", "k.cpp").check_keys({"Tiel"})
    assert "Tile" in refusal.value.next_step
    with pytest.raises(InputError, match="UTF-16"):
        MarkedSource("int a = 1; // tunable".encode("utf-16"), "k.cpp")


def test_constraints_cut_a_space_down():
    document = {"space": {"a": [0, "2", 4, 4], "T": ["S<2, 8>", "S<3, 8>"]}, "constraints": ["numbers(T)[0] % a == 0"]}
    assert parse_configs(document, "x").to_search().listed() == [{"a": "2", "T": "S<2, 8>"}]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("c.json", b"[]", "no configuration"),
        ("c.json", b"[{'a': 1}]", "not JSON"),
        ("c.json", b'[{"a": [1]}]', "got `array`"),
        ("c.json", b'[{"a": "1\\n2"}]', "more than one line"),
        ("c.json", b"[" * 100_000, "nested"),
        ("c.json", '[{"a": 1}]'.encode("utf-16"), "not UTF-8"),
        ("c.json", b'{"spaces": {}}', "unknown field"),
        ("c.toml", b"[space]\na = []", "length"),
        ("c.toml", b"constraints = ['b > 1']\n[space]\na = [1]", "'b' is not defined"),
        ("c.toml", b"constraints = ['a >']\n[space]\na = [1]", "cannot be evaluated"),
        ("c.toml", b"constraints = ['open(a)']\n[space]\na = [1]", "cannot be evaluated"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_file_of_configurations_names_the_cause(name, content, expected):
    Path(name).write_bytes(content)
    with pytest.raises(InputError, match=expected):
        parse_configs(read_document(Path(name), ""), name).to_search().listed()


def test_a_file_from_windows_reads_the_same():
    original = ROOT / "examples/matmul/configs.toml"
    Path("windows.toml").write_text(original.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert read_document(Path("windows.toml"), "") == read_document(original, "")


def test_text_in_the_csv_stays_text():
    trials = [Trial({"a": 'x,"y'}, "ok", 1.5), Trial({"a": 1}, "wrong", detail="=HYPERLINK(1)")]
    rows = list(csv.DictReader(io.StringIO(trials_csv(trials).decode())))
    assert (rows[0]["Config"], rows[0]["TaskDuration(us)"]) == (str(trials[0].config), "1.500")
    assert rows[1]["Detail"] == "'=HYPERLINK(1)"


def test_each_setting_of_an_arm_server_is_searched_once(tmp_path):
    manifest = read_manifest(ROOT / "tests/data/manifest-format-1.json")
    sdks = [Sdk(tmp_path, manifest), Sdk(tmp_path / "kml", msgspec.structs.replace(manifest, blas="kml"))]
    write_machine("kunpeng920 with 64K pages", tmp_path)
    (tmp_path / PAGES / "hpage_pmd_size").write_text(str(2 << 20))
    applied = {"freeze", "packed-linear", "onednn-linear"}
    space = settings_space(sdks, applied, 2, "throughput", False, tmp_path)
    assert {"sdk", "streams", "numa-node", "blas-below", "huge-pages", "kml-threads"} <= set(space.knobs)
    assert not {"conv", "precision"} & set(space.knobs)
    every = [settings_of(config, sdks) for config in space.listed()]
    assert len({repr((s.sdk.path, s.options, s.environment)) for s in every}) == len(every)
    assert all(s.options["threads"] * s.options["streams"] <= 2 for s in every)
    assert "int8" in settings_space(sdks, applied, 2, "p50", True, tmp_path).knobs["precision"]

    settings = settings_of({"sdk": "1", "threads": 2, "pin": True, "onednn": False, "kml-threads": "own"}, sdks)
    assert {"export OMP_PROC_BIND=close", "unset KML_BLAS_THREAD_TYPE"} <= set(environment_lines(settings))
    assert "at::globalContext().setUserEnabledMkldnn(false);" in cpp_lines(settings, Path("c.json"))
