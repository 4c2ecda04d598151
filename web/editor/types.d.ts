// What the server sends (shotverse_core/editor/view.py), and what the editor's parts hand each other.

type Vector = [number, number, number];
type Pixel = [number, number];

interface Key {
  at: number;
  position: Vector;
  aim: Vector;
  roll: number;
  lens: number;
  ease: string;
}

interface Shot {
  key: string;
  castKey: string;
  still: boolean;
  edited: boolean;
  added: boolean;
  dense: boolean;
  id: string;
  world: number;
  frames: number;
  caption: string;
  take: number;
  shake: number;
  subject: string | null;
  tracking: string;
  keys: Key[];
  /** Sixteen numbers a frame: three rows of camera-to-world, then fx, fy, cx and cy. */
  cameras: Float32Array;
  /** The waypoints' positions, by subject. */
  paths: Vector[][];
}

/** Sixteen numbers each: kind, three axes, centre and colour. */
type Solids = Float32Array;

interface View {
  /** The packed plan that this is a view of. */
  plan: string;
  caption: string;
  fps: number;
  size: Pixel;
  tile: number;
  addable: string[];
  subjects: { id: string; form: string; size: Vector }[];
  set: { key: string; solids: Solids; clouds: Record<string, Solids | undefined> };
  shots: Shot[];
  lost: { kind: "shot" | "subject"; id: string; label: string; deleted: boolean }[];
}

/** The subjects in one frame. A place is x, y, z, facing and present height. */
interface Cast {
  solids: Solids;
  places: [number, number, number, number, number][];
}

/** A pinhole camera, in the pixels of the picture that it draws. */
interface Camera {
  eye: Vector;
  right: Vector;
  down: Vector;
  forward: Vector;
  focal: Pixel;
  centre: Pixel;
  near: number;
}

type Operation = [name: string, values: Record<string, unknown>];

type Chosen =
  | { kind: "key" | "aim" | "path" }
  | { kind: "subject"; subject: string }
  | { kind: "waypoint"; subject: string; waypoint: number };

/** Something that can be dragged, with the operations that do it. */
interface Grip {
  position: Vector;
  move(by: Vector): Operation;
  turn?(degrees: number): Operation;
  scale?(factor: number): Operation;
}

/** What the editor needs of ComfyUI. */
interface Host {
  post(body: string): Promise<Response>;
  store(edits: string): void;
  update(): void;
}
