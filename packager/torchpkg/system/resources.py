"""Where the installed package keeps the sources and texts that go into an SDK."""

from importlib.metadata import version
from pathlib import Path

VERSION = version("torchpkg")

_DATA = Path(__file__).parent.parent / "data"
CPP = (_DATA / "cpp").resolve()
CMAKE = (_DATA / "cmake").resolve()
CONAN = (_DATA / "conan").resolve()
LICENSES = _DATA / "licenses"
TEMPLATES = (_DATA / "templates").resolve()
DIGIT_MODEL = CONAN / "test_package/digit.pt"
CHIPS = _DATA / "chips"
WHEEL_PROBES = _DATA / "wheel_probes.py"
