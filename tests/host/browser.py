"""ComfyUI's real frontend in Chromium."""

import os
import shutil
from contextlib import contextmanager

import requests
from playwright.sync_api import sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
LOCAL_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


@contextmanager
def open_browser():
    with sync_playwright() as playwright:
        path = os.environ.get("CHROMIUM_PATH") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=path, args=[*QUIET, LOCAL_ONLY])


@contextmanager
def open_frontend(browser, server, nodes_2=False, **settings):
    settings |= {"Comfy.VueNodes.Enabled": nodes_2, "Comfy.TutorialCompleted": True, "Comfy.Minimap.Visible": False}
    requests.post(f"{server.url}/settings", json=settings)
    with browser.new_context(viewport={"width": 1600, "height": 1000}) as context:
        page = context.new_page()
        page.set_default_timeout(30_000)
        errors = []
        page.on("pageerror", lambda error: errors.append(error.stack or str(error)))
        page.goto(server.url)
        wait_until_ready(page)
        yield page
        assert [error for error in errors if "ShotVerse" in error] == []


def wait_until_ready(page):
    page.wait_for_function("window.app?.extensionManager?.workflow?.activeWorkflow && !app.extensionManager.spinner")


def load(page, workflow):
    page.evaluate("workflow => app.loadGraphData(workflow)", workflow)


def press_run(page, server):
    with page.expect_response(
        lambda response: response.url.endswith("/prompt") and response.request.method == "POST"
    ) as answer:
        page.get_by_test_id("queue-button").click()
    return server.result(answer.value.json()["prompt_id"])
