// Shows a node's report on the node itself, as plain text.
const { app } = window.comfyAPI.app;

const REPORTING_NODES = [
  "ShotVersePlanTrajectory",
  "ShotVerseRenderMultiShot",
  "ShotVerseApplyController",
  "ShotVerseCalibrateFootage",
  "ShotVerseCheckRender",
  "ShotVerseLoadTrajectory",
  "ShotVerseSaveTrajectory",
];

/** @param {ComfyNode} node */
function addReport(node) {
  const report = document.createElement("textarea");
  report.className = "shotverse-report";
  report.readOnly = true;
  report.placeholder = "Run to see the report.";
  report.ariaLabel = "Report";
  report.dataset.captureWheel = "true";
  report.style.cssText = `width: 100%; height: 100%; min-height: 90px; box-sizing: border-box; resize: none;
    padding: 6px; border: none; border-radius: 6px; font: 11px/1.4 monospace;
    color: var(--input-text); background: var(--comfy-menu-bg);`;
  // Were the report a value, each run would change the node and render everything after it again.
  const widget = node.addDOMWidget("shotverse_report", "shotverse_report", report, {
    serialize: false,
    getMinHeight: () => 100,
  });
  widget.serialize = false;

  const onExecuted = node.onExecuted;
  node.onExecuted = function (output) {
    onExecuted?.call(this, output);
    report.value = output.shotverse_report?.join("\n") ?? "";
  };
}

app.registerExtension({
  name: "ShotVerse.Report",
  nodeCreated(node) {
    if (REPORTING_NODES.includes(node.comfyClass)) addReport(node);
  },
});

export {};
