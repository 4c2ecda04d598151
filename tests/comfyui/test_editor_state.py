"""Edits are never lost, and a stranger's workflow is only data."""

import gzip
import json

import pytest
import requests
from host.browser import load, wait_until_ready
from host.editor import Editor

from shotverse_core.limits import MAX_EDITOR_BYTES

SHOTS = ["Wide shot of Anna. (2s)", "Close-up of Anna, push in. (2s)"]


def script(*shots):
    return "A yard. Anna.\n" + "\n".join(f"Shot {number}: {shot}" for number, shot in enumerate(shots, 1))


@pytest.fixture
def editor(page, server):
    """With a 123 mm lens on the close-up."""
    editor = Editor(page, server, script(*SHOTS))
    editor.press("ArrowDown")
    editor.type("Lens mm", 123)
    return editor


def shown_lenses(editor):
    editor.wait()
    return editor.evaluate("return editor.session.view.shots.map(shot => shot.keys[0].lens)")


def test_edits_survive_a_reload_a_tab_switch_and_a_saved_file(editor, page):
    before, saved = editor.result(), page.evaluate("JSON.stringify(app.graph.serialize())")
    assert len(editor.edits) < 600
    page.wait_for_timeout(3000)  # the frontend saves its draft a moment after a change
    page.reload()
    wait_until_ready(page)
    assert shown_lenses(editor)[1] == 123
    tab = page.evaluate("app.extensionManager.workflow.activeWorkflow.filename")
    page.evaluate("app.extensionManager.command.execute('Comfy.NewBlankWorkflow')")
    editor.root.wait_for(state="detached")
    page.locator(".workflow-tab").get_by_text(tab, exact=True).click()
    assert shown_lenses(editor)[1] == 123 and editor.result() == before
    load(page, json.loads(saved))
    assert shown_lenses(editor)[1] == 123 and editor.result() == before


def test_the_graphs_own_undo_takes_back_an_edit_and_leaves_a_working_editor(editor, page):
    editor.type("Lens mm", 77)
    page.evaluate("app.extensionManager.command.execute('Comfy.Undo')")
    assert shown_lenses(editor)[1] == 123
    editor.type("Lens mm", 20)
    assert [shot.keys[0].lens for shot in editor.result().shots] == [20, 123]


def test_edits_survive_copy_and_paste_and_a_subgraph(editor, page):
    before, edits = editor.result(), editor.edits
    page.evaluate("""async () => {
        app.canvas.selectItems();
        app.canvas.copyToClipboard();
        app.graph.clear();
        await new Promise(requestAnimationFrame);
        app.canvas.pasteFromClipboard({position: [70, 120]});
    }""")
    assert shown_lenses(editor)[1] == 123 and editor.edits == edits
    editor.on_node("""
        const {subgraph, node: outer} = app.graph.convertToSubgraph(new Set([node]));
        app.canvas.openSubgraph(subgraph, outer);""")
    assert shown_lenses(editor)[1] == 123 and editor.result() == before
    page.wait_for_timeout(500)
    editor.on_node("app.canvas.ds.scale = 0.8; app.canvas.centerOnNode(node)")
    page.evaluate(
        "text => app.graph.nodes.find(n => n.type.includes('Plan')).widgets[0].value = text", script("A dog.", *SHOTS)
    )
    editor.update()
    assert shown_lenses(editor)[2] == 123
    page.evaluate("app.canvas.setGraph(app.rootGraph)")


def test_edits_stay_with_their_shot_and_one_that_is_gone_is_shown_and_restored(editor):
    editor.set_script(script("A dog runs.", *SHOTS))
    assert shown_lenses(editor)[2] == 123 == editor.result().shots[2].keys[0].lens
    editor.set_script(script("A dog runs.", SHOTS[0]))
    assert "has left the script: Close-up of Anna" in editor.root.locator(".sv-lost").inner_text()
    assert len(editor.result().shots) == 2
    editor.click("Restore")
    assert editor.result().shots[2].keys[0].lens == 123


def test_update_runs_nothing_after_the_editor_and_changes_no_input(editor):
    editor.result()
    before = editor.prompt
    run = editor.update()
    assert not any("trajectory" in output for output in run.history["outputs"].values())
    assert editor.prompt == before


def test_html_in_a_caption_is_text(editor):
    markup = "<img src=x onerror=window.hacked=1><b>bold</b>"
    editor.tab("Shot")
    editor.type("Shot caption", markup)
    editor.click("Delete shot")
    assert markup in editor.root.locator(".sv-lost").inner_text()
    editor.click("Restore")
    assert markup in editor.root.locator(".sv-caption").nth(1).text_content()
    assert editor.root.locator("img").count() == 0 and editor.page.evaluate("window.hacked") is None


def test_damaged_edits_are_explained_and_kept(editor, page, server):
    saved, damaged = json.dumps(page.evaluate("app.graph.serialize()")), editor.edits[:-9]
    load(page, json.loads(saved.replace(json.dumps(editor.edits), json.dumps(damaged))))
    assert "The edits are damaged" in editor.root.get_by_role("alert").inner_text()
    assert editor.edits == damaged
    assert "The edits are damaged" in server.run({"edit": ("ShotVerseEditTrajectory", {"edits": damaged})}).error
    editor.click("Start over")
    assert len(shown_lenses(editor)) == 2
    editor.click("Undo")
    assert editor.edits == damaged


def test_ten_editors_work_and_a_removed_one_is_freed(page, server):
    Editor(page, server)
    page.evaluate("""() => {
        for (let i = 1; i < 10; i++) {
            const node = app.graph.add(LiteGraph.createNode("ShotVerseEditTrajectory"));
            node.pos = [480 + (i % 4) * 880, 120 + Math.floor(i / 4) * 780];
        }
        app.canvas.ds.scale = 0.38;
        app.canvas.setDirty(true, true);
    }""")
    page.wait_for_function("""[...document.querySelectorAll(".sv-picture canvas")]
        .filter(canvas => canvas.getContext("2d").getImageData(5, 5, 1, 1).data[3] === 255).length === 10""")
    page.evaluate("""() => {
        window.editors = [...document.querySelectorAll(".shotverse-editor")].map(root => new WeakRef(root.editor));
        for (const node of app.graph.nodes.slice(-3)) app.graph.remove(node);
    }""")
    page.wait_for_timeout(200)
    page.request_gc()
    assert page.evaluate("editors.filter(editor => editor.deref()).length") == 7


def test_the_route_writes_nothing_and_refuses_oversized_requests(server):
    def files():
        return {path for folder in ("input", "output", "temp", "user") for path in (server.base / folder).rglob("*")}

    url, before = f"{server.url}/shotverse/editor", files()
    request = {"operation": "set_shot", "arguments": {"shot": "first", "caption": "../../x"}}
    assert requests.post(url, json=request).json()["view"]["shots"][0]["caption"] == "../../x"
    large = b" " * (MAX_EDITOR_BYTES + 1)
    for body, headers in ((large, {}), (gzip.compress(large), {"Content-Encoding": "gzip"})):
        answer = requests.post(url, data=body, headers=headers)
        assert answer.status_code == 413 and "16 MB" in answer.json()["error"]
    for body in (b"\xff", b"[" * 10_000, b'{"plan": "x"}', b'{"operation": "__class__"}'):
        assert requests.post(url, data=body).status_code == 400
    assert files() == before
