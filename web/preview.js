// The classic canvas adds a node's video preview as a widget, and then sends that as one more input.
// The second Run would draw the node again, and render everything after it again.
const { app } = window.comfyAPI.app;

app.registerExtension({
  name: "ShotVerse.Preview",
  nodeCreated(node) {
    if (!node.comfyClass?.startsWith("ShotVerse")) return;
    const add = node.addDOMWidget.bind(node);
    node.addDOMWidget = (name, type, element, options) =>
      add(name, type, element, name === "video-preview" ? { ...options, serialize: false } : options);
  },
});

export {};
