// The parts of ComfyUI's frontend that this pack uses.

interface ComfyWidget {
  name: string;
  value: unknown;
  serialize?: boolean;
}

interface ComfyNode {
  comfyClass: string;
  addDOMWidget(name: string, type: string, element: HTMLElement, options: object): ComfyWidget;
  onExecuted?: (this: ComfyNode, output: Record<string, string[] | undefined>) => void;
}

interface ComfyApp {
  registerExtension(extension: { name: string; nodeCreated?(node: ComfyNode): void }): void;
}

interface Window {
  comfyAPI: { app: { app: ComfyApp } };
}
