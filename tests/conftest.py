import os

from hypothesis import settings

from support.commands import ROOT

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")

# Apart from the user's own cache, under a name that tools tend to trip over.
os.environ["TORCHPKG_CACHE"] = os.environ.get("TORCHPKG_TEST_CACHE") or str(ROOT / "build" / "test cache 缓存")
os.environ["TORCHPKG_DEVELOP"] = "1"  # a warning in the runner's compile is an error
# Two tests run at once, and threads that spin would take the core from those that they wait for.
os.environ["OMP_WAIT_POLICY"] = "PASSIVE"
for name in ("TORCHPKG_SDK", "TORCHPKG_OFFLINE", "KMLROOT", "KML_ROOT", "ARMPL_DIR", "OMP_NUM_THREADS"):
    os.environ.pop(name, None)

# The first two build an SDK each. The longest files come next and the unit tests last, so the processes end together.
FIRST = ["random_models", "conan", "cpp", "installed", "library", "exported", "layers", "blas", "faults", "backend"]
FIRST += ["python_wheel"]


def pytest_collection_modifyitems(items):
    def place(item):
        name = item.path.stem.removeprefix("test_")
        return (item.path.parent.name == "unit", FIRST.index(name) if name in FIRST else len(FIRST))

    items.sort(key=place)
