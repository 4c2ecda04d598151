import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    from host.server import Server

    running = Server(tmp_path_factory.mktemp("Comfy UI 工作"), "--preview-method", "latent2rgb")
    yield running
    running.kill()


@pytest.fixture(scope="session")
def browser():
    from host.browser import open_browser

    with open_browser() as running:
        yield running


@pytest.fixture(scope="module", params=[False, True], ids=["classic", "nodes 2.0"])
def page(request, browser, server):
    from host.browser import open_frontend

    with open_frontend(browser, server, request.param) as opened:
        yield opened


@pytest.fixture(scope="session")
def workshop(tmp_path_factory):
    """A small dataset, a tiny Wan and a tiny Qwen3-VL."""
    from tiny_training import write_dataset, write_qwen3_vl, write_wan

    root = tmp_path_factory.mktemp("训练 shop")
    write_dataset(root / "dataset")
    write_wan(root / "wan.safetensors")
    write_qwen3_vl(root / "qwen")
    return root
