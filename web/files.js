// Buttons that bring a camera file to Load Trajectory, and take one away from Save Trajectory.
const { app } = window.comfyAPI.app;
const { api } = window.comfyAPI.api;

/**
 * @param {ComfyNode} node
 * @param {string} label
 * @param {() => void} action
 */
function addButton(node, label, action) {
  const button = node.addWidget("button", label, null, action, { serialize: false });
  button.serialize = false;
}

/** @param {File} file */
async function upload(file) {
  const body = new FormData();
  body.append("image", file); // ComfyUI's one upload route takes any file under this name.
  const response = await api.fetchApi("/upload/image", { method: "POST", body });
  if (!response.ok) throw new Error(`${file.name} was not uploaded (${response.statusText}).`);
  return String((await response.json()).name);
}

/** @param {string} detail */
function warn(detail) {
  app.extensionManager.toast.add({ severity: "warn", summary: "ShotVerse", detail, life: 6000 });
}

/** @param {ComfyNode} node */
function addUpload(node) {
  addButton(node, "choose files to upload", () => {
    const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
    input.onchange = async () => {
      const combo = node.widgets.find((widget) => widget.name === "file");
      try {
        const names = await Promise.all([...(input.files ?? [])].map(upload));
        // A glTF's buffer comes along, but is not itself a file to load.
        const name = names.find((own) => !own.endsWith(".bin"));
        if (!combo || !name) return;
        if (!combo.options.values.includes(name)) combo.options.values.push(name);
        combo.value = name;
        node.setDirtyCanvas(true);
      } catch (error) {
        warn(String(error));
      }
    };
    input.click();
  });
}

/** @param {ComfyNode} node */
function addDownload(node) {
  let saved = "";
  addButton(node, "download", () => {
    if (!saved) return warn("Press Run first, to write the file.");
    const folders = saved.split("/");
    const filename = folders.pop() ?? "";
    const query = new URLSearchParams({ filename, subfolder: folders.join("/"), type: "output" });
    Object.assign(document.createElement("a"), { href: api.apiURL(`/view?${query}`), download: filename }).click();
  });
  const onExecuted = node.onExecuted;
  node.onExecuted = function (output) {
    onExecuted?.call(this, output);
    saved = output.shotverse_file?.[0] ?? "";
  };
}

app.registerExtension({
  name: "ShotVerse.Files",
  nodeCreated(node) {
    if (node.comfyClass === "ShotVerseLoadTrajectory") addUpload(node);
    if (node.comfyClass === "ShotVerseSaveTrajectory") addDownload(node);
  },
});

export {};
