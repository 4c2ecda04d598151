// The parts of ComfyUI's frontend that this pack uses.

interface ComfyWidget {
  name: string;
  value: unknown;
  options: { values: string[] };
  serialize?: boolean;
  serializeValue?(): Promise<unknown>;
}

interface ComfyGraph {
  nodes: ComfyNode[];
}

interface ComfyNode {
  id: number | string;
  comfyClass: string;
  graph: ComfyGraph | null;
  subgraph?: ComfyGraph;
  properties: Record<string, unknown>;
  widgets: ComfyWidget[];
  addWidget(type: "button", name: string, value: null, action: () => void, options: object): ComfyWidget;
  setDirtyCanvas(foreground: boolean): void;
  addDOMWidget(name: string, type: string, element: HTMLElement, options: object): ComfyWidget;
  findInputSlot(name: string): number;
  isInputConnected(slot: number): boolean;
  setSize(size: [number, number]): void;
  onAdded?(): void;
  onConfigure?(): void;
  onConnectionsChange?(): void;
  onExecuted?(output: Record<string, string[] | undefined>): void;
  onRemoved?(): void;
}

interface ComfyApp {
  rootGraph: ComfyGraph;
  extensionManager: {
    workflow: { activeWorkflow?: { changeTracker?: { captureCanvasState(): void } } };
    toast: { add(message: object): void };
  };
  queuePrompt(place: number, count: number, targets: string[]): Promise<unknown>;
  registerExtension(extension: {
    name: string;
    nodeCreated?(node: ComfyNode): void;
    getCustomWidgets?(): Record<string, (node: ComfyNode, name: string) => { widget: ComfyWidget }>;
  }): void;
}

type Executed = CustomEvent<{ node: string; output: Record<string, string[] | undefined> | null }>;

interface ComfyApi {
  apiURL(path: string): string;
  fetchApi(path: string, options: RequestInit): Promise<Response>;
  addEventListener(type: "executed", listener: (event: Executed) => void): void;
  addEventListener(type: "promptQueueing" | "promptQueued", listener: () => void): void;
}

interface Window {
  comfyAPI: { app: { app: ComfyApp }; api: { api: ComfyApi } };
}
