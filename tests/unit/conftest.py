import pytest

from support.libraries import make_torch_folder


@pytest.fixture(autouse=True)
def no_network(tmp_path, monkeypatch):
    """An empty cache, and nowhere to download from."""
    monkeypatch.setenv("TORCHPKG_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("TORCHPKG_CONDA_CHANNEL", (tmp_path / "no-channel").as_uri())
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """A site-packages folder with a tiny torch in it."""
    return make_torch_folder(tmp_path_factory.mktemp("site")).parent
