// A plan can be back before the frontend has noted whose run it was, and some frontends then drop it.
const { app } = window.comfyAPI.app;
const { api } = window.comfyAPI.api;

// A run that is refused is never reported as queued. Later results may be another tab's.
const LONGEST_WAIT_MS = 5000;
let queueingUntil = 0;

api.addEventListener("promptQueueing", () => {
  queueingUntil = performance.now() + LONGEST_WAIT_MS;
});
api.addEventListener("promptQueued", () => {
  queueingUntil = 0;
});
api.addEventListener("executed", ({ detail: { node: path, output } }) => {
  if (performance.now() > queueingUntil || !(output?.shotverse_plan || output?.shotverse_report)) return;
  /** @type {ComfyNode | undefined} */
  let node;
  for (const id of path.split(":")) node = (node?.subgraph ?? app.rootGraph).nodes.find((own) => String(own.id) === id);
  node?.onExecuted?.(output);
});

export {};
