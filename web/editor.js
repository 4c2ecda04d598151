// Binds the editor to its node. The editor itself is loaded when the first such node appears.
const { app } = window.comfyAPI.app;
const { api } = window.comfyAPI.api;

// A property is saved with the workflow but is no input, so receiving a plan invalidates no render.
const PLAN = "shotverse_plan";
const NODE_SIZE = /** @type {[number, number]} */ ([860, 720]);

/**
 * The ids by which a run knows the node: one for each use of the subgraphs that it is in.
 * @param {ComfyNode} node
 * @param {ComfyGraph} graph
 * @returns {string[]}
 */
function executionIds(node, graph) {
  if (node.graph === graph) return [String(node.id)];
  return graph.nodes.flatMap(({ id, subgraph }) =>
    subgraph ? executionIds(node, subgraph).map((inner) => `${id}:${inner}`) : [],
  );
}

/**
 * @template {"onAdded" | "onConfigure" | "onConnectionsChange" | "onExecuted" | "onRemoved"} Name
 * @param {ComfyNode} node
 * @param {Name} name
 * @param {(...values: Parameters<NonNullable<ComfyNode[Name]>>) => void} listener
 */
function listen(node, name, listener) {
  const earlier = node[name];
  /** @param {any} values */
  node[name] = (...values) => {
    if (earlier) Reflect.apply(earlier, node, values);
    listener(...values);
  };
}

/**
 * @param {ComfyNode} node
 * @param {string} name
 */
function editorWidget(node, name) {
  const host = document.createElement("div");
  host.className = "shotverse-host";
  let edits = "";
  /** @type {import("./editor/editor.mjs").Editor | undefined} */
  let editor;

  const plan = () => {
    const kept = node.properties[PLAN];
    return node.isInputConnected(node.findInputSlot("trajectory")) ? (typeof kept === "string" && kept) || null : "";
  };
  // A node's value, properties and links arrive one by one; the editor is shown them together.
  const show = () => queueMicrotask(() => editor?.session.open(plan(), edits));
  const widget = node.addDOMWidget(name, "shotverse_editor", host, {
    hideOnZoom: false,
    getMinHeight: () => 460,
    getValue: () => edits,
    setValue: (/** @type {unknown} */ value) => {
      edits = typeof value === "string" ? value : JSON.stringify(value ?? {});
      show();
    },
  });
  widget.serializeValue = async () => {
    await editor?.session.settled();
    return edits;
  };

  listen(node, "onAdded", async () => {
    const { Editor } = await import("./editor/editor.mjs");
    if (editor || !node.graph) return;
    editor = new Editor(host, {
      post: (body) => api.fetchApi("/shotverse/editor", { method: "POST", body }),
      store: (changed) => {
        widget.value = changed;
        app.extensionManager.workflow.activeWorkflow?.changeTracker?.captureCanvasState();
      },
      update: () => app.queuePrompt(0, 1, executionIds(node, app.rootGraph).slice(0, 1)),
    });
    show();
  });
  listen(node, "onRemoved", () => {
    editor?.dispose();
    editor = undefined;
  });
  listen(node, "onConfigure", show);
  listen(node, "onConnectionsChange", show);
  listen(node, "onExecuted", (output) => {
    if (output[PLAN]) node.properties[PLAN] = output[PLAN][0];
    show();
  });
  return { widget };
}

app.registerExtension({
  name: "ShotVerse.Editor",
  getCustomWidgets: () => ({ SHOTVERSE_EDITOR: editorWidget }),
  nodeCreated(node) {
    if (node.comfyClass === "ShotVerseEditTrajectory") node.setSize(NODE_SIZE);
  },
});

export {};
