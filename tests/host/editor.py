"""An Edit Trajectory node in the real frontend, worked with the mouse and keyboard."""

import json

import numpy as np

import shotverse_core as sv

BUILD = """async ([script, inputs]) => {
  app.graph.clear();
  await new Promise(requestAnimationFrame);
  const add = (type, pos) => app.graph.add(Object.assign(LiteGraph.createNode(type), {pos}));
  const edit = add("ShotVerseEditTrajectory", [480, 120]), keep = add("KeepTrajectory", [1370, 120]);
  edit.connect(0, keep, 0);
  if (script !== null) {
    const plan = add("ShotVersePlanTrajectory", [70, 120]);
    plan.setSize([380, 420]);
    for (const widget of plan.widgets) widget.value = {script, ...inputs}[widget.name] ?? widget.value;
    plan.connect(0, edit, edit.findInputSlot("trajectory"));
  }
  Object.assign(app.canvas.ds, {scale: 1, offset: [0, 0]});
  app.canvas.setDirty(true, true);
  app.extensionManager.workflow.activeWorkflow.changeTracker.captureCanvasState();
}"""
NODE = "type => app.canvas.graph.nodes.find(node => node.type === type)"


class Editor:
    def __init__(self, page, server, script=None, **plan_inputs):
        self.page, self.server = page, server
        self.root = page.locator(".shotverse-editor:visible").first
        page.evaluate(BUILD, [script, plan_inputs])
        if script is not None:
            self.update()
        self.wait()

    def evaluate(self, body, value=None):
        return self.root.evaluate(f"async (root, value) => {{ const editor = root.editor; {body} }}", value)

    def on_node(self, body, kind="ShotVerseEditTrajectory", value=None):
        return self.page.evaluate(f"value => {{ const node = ({NODE})('{kind}'); {body} }}", value)

    def wait(self):
        self.root.locator(".sv-shot").first.wait_for()
        self.settle()

    def settle(self):
        self.evaluate(
            "await editor.session.settled(); for (const _ of [1, 2]) await new Promise(requestAnimationFrame)"
        )

    def update(self):
        with self.page.expect_response(lambda r: r.url.endswith("/prompt") and r.request.method == "POST") as answer:
            self.click("Update")
        run = self.server.result(answer.value.json()["prompt_id"])
        assert run.error is None, run.error
        plan = next(
            output["shotverse_plan"][0] for output in run.history["outputs"].values() if "shotverse_plan" in output
        )
        self.page.wait_for_function(
            "plan => [...document.querySelectorAll('.shotverse-editor')].some(r => r.editor.session.plan === plan)",
            arg=plan,
        )
        self.settle()
        return run

    def set_script(self, script):
        self.on_node("node.widgets[0].value = value", "ShotVersePlanTrajectory", script)
        return self.update()

    @property
    def edits(self):
        return self.on_node("return node.widgets[0].value")

    @property
    def prompt(self):
        return self.page.evaluate("async () => (await app.graphToPrompt()).output")

    def result(self):
        """What the backend makes of the graph as it stands, through the API."""
        graph = {id_: (node["class_type"], node["inputs"]) for id_, node in self.prompt.items()}
        keep = next(id_ for id_, (kind, _) in graph.items() if kind == "KeepTrajectory")
        return sv.Trajectory.model_validate(json.loads(self.server.run(graph).output(keep)["trajectory"][0]))

    def click(self, name, role="button"):
        self.root.get_by_role(role, name=name, exact=True).click()
        self.settle()

    def tab(self, name):
        self.click(name, "tab")

    def type(self, label, value):
        field = self.root.get_by_label(label, exact=True)
        field.fill(str(value))
        field.press("Escape" if "caption" in label else "Enter")
        self.settle()

    def select(self, label, value):
        self.root.get_by_label(label, exact=True).select_option(value)
        self.settle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def pixel(self, point):
        """Where on the page the stage view shows a point of the world."""
        camera = self.evaluate("return {...editor.stage.camera, width: editor.stage.element.clientWidth}")
        bounds = self.root.locator(".sv-marks").bounding_box()
        x, y, z = np.array([camera["right"], camera["down"], camera["forward"]]) @ np.subtract(point, camera["eye"])
        own = np.multiply(camera["focal"], [x / z, y / z]) + camera["centre"]
        return own * bounds["width"] / camera["width"] + [bounds["x"], bounds["y"]]

    def middle(self, selector, index=0):
        bounds = self.root.locator(selector).nth(index).bounding_box()
        return np.array([bounds["x"] + bounds["width"] / 2, bounds["y"] + bounds["height"] / 2])

    def drag(self, start, end, release=True):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=4)
        if release:
            self.page.mouse.up()
        self.settle()

    def tap(self, pixel):
        self.page.mouse.click(*pixel)
        self.settle()
