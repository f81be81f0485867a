import os

from hypothesis import settings

from support.commands import ROOT

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")

# Apart from the user's own cache, under a name that tools tend to trip over.
os.environ["TORCHPKG_CACHE"] = os.environ.get("TORCHPKG_TEST_CACHE") or str(ROOT / "build" / "test cache 缓存")
# Two tests run at once, and threads that spin would take the core from those that they wait for.
os.environ["OMP_WAIT_POLICY"] = "PASSIVE"
for name in ("TORCHPKG_SDK", "TORCHPKG_OFFLINE", "KMLROOT", "KML_ROOT", "ARMPL_DIR", "OMP_NUM_THREADS"):
    os.environ.pop(name, None)
