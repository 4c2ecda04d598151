// Draws a stage into a 2D canvas. A page gets few WebGL contexts, so every view of every editor shares one.
import { freshContext } from "./dom.mjs";
import { triangulate, VERTEX_FLOATS } from "./meshes.mjs";
import { FLOOR, SOLIDS } from "./shaders.mjs";

/** @typedef {{camera: Camera, view: View, world: number, cast: Cast | undefined, cutaway?: Pixel}} Picture */

class Renderer {
  canvas = new OffscreenCanvas(1, 1);

  constructor() {
    // Smooth edges are free on a GPU, and double the time without one.
    const probe = new OffscreenCanvas(1, 1).getContext("webgl2");
    const names = probe?.getExtension("WEBGL_debug_renderer_info");
    const software = /swiftshader|llvmpipe|basic render/i.test(
      names && probe?.getParameter(names.UNMASKED_RENDERER_WEBGL),
    );
    probe?.getExtension("WEBGL_lose_context")?.loseContext();
    const gl = this.canvas.getContext("webgl2", { antialias: !software });
    if (!gl) throw new Error("The editor needs WebGL2; turn on the browser's hardware acceleration.");
    this.gl = gl;
    this.floor = this.#program(FLOOR);
    this.solids = this.#program(SOLIDS);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    for (const [location, count] of [3, 3, 4].entries()) {
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, count, gl.FLOAT, false, 4 * VERTEX_FLOATS, 12 * location);
    }
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
  }

  /**
   * @param {HTMLCanvasElement} target
   * @param {Picture} picture
   */
  draw(target, picture) {
    const { gl, canvas } = this;
    const context = freshContext(target);
    const { width, height } = target;
    // Views of several sizes take turns, and resizing is slow, so the canvas only grows.
    if (canvas.width < width) canvas.width = width;
    if (canvas.height < height) canvas.height = height;
    gl.viewport(0, canvas.height - height, width, height);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    const { camera, view, cast, cutaway } = picture;
    const size = /** @type {Pixel} */ ([target.clientWidth, target.clientHeight]);
    gl.enable(gl.CULL_FACE);
    const uniform = this.#use(this.solids, target, picture);
    gl.uniform1f(uniform("leastClarity"), 0.75);
    if (cast) this.#drawMesh(triangulate(cast.solids, camera, size));
    const cloud = view.set.clouds[picture.world];
    if (cloud) this.#drawMesh(triangulate(cloud, camera, size));
    gl.uniform1f(uniform("leastClarity"), 0);
    this.#drawMesh(triangulate(view.set.solids, camera, size, cutaway));
    gl.disable(gl.CULL_FACE);
    // Last and farthest, so that only the pixels that are left are shaded.
    this.#use(this.floor, target, picture);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    context.drawImage(canvas, 0, 0, width, height, 0, 0, target.clientWidth, target.clientHeight);
  }

  /**
   * @param {WebGLProgram} program
   * @param {HTMLCanvasElement} target
   * @param {Picture} picture
   */
  #use(program, target, { camera, view, cutaway }) {
    const { gl } = this;
    const uniform = (/** @type {string} */ name) => gl.getUniformLocation(program, name);
    const half = [target.clientWidth / 2, target.clientHeight / 2];
    gl.useProgram(program);
    gl.uniformMatrix3fv(uniform("axes"), false, [...camera.right, ...camera.down, ...camera.forward]);
    gl.uniform3fv(uniform("eye"), camera.eye);
    gl.uniform4fv(uniform("lens"), [
      ...camera.focal.map((pixels, i) => pixels / half[i]),
      ...camera.centre.map((pixels, i) => pixels / half[i] - 1),
    ]);
    gl.uniform1f(uniform("near"), camera.near);
    gl.uniform1f(uniform("tile"), view.tile);
    gl.uniform1i(uniform("throughLens"), cutaway ? 0 : 1);
    return uniform;
  }

  /** @param {ReturnType<triangulate>} mesh */
  #drawMesh({ vertices, triangles }) {
    const { gl } = this;
    if (!triangles.length) return;
    gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STREAM_DRAW);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, triangles, gl.STREAM_DRAW);
    gl.drawElements(gl.TRIANGLES, triangles.length, gl.UNSIGNED_INT, 0);
  }

  /** @param {string[]} sources */
  #program(sources) {
    const { gl } = this;
    const program = gl.createProgram();
    for (const [i, type] of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].entries()) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(type));
      gl.shaderSource(shader, sources[i]);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program) ?? "");
    return program;
  }
}

/** @type {Renderer | undefined} */
let shared;
/** @type {WeakMap<HTMLCanvasElement, unknown[]>} */
const drawn = new WeakMap();

/**
 * With `cutaway` it is the stage view, clear so that the theme shows through. An unchanged picture is left alone.
 * @param {HTMLCanvasElement} target
 * @param {Picture} picture
 * @returns {boolean} whether it was drawn
 */
export function drawStage(target, picture) {
  const { camera, cutaway, view, cast } = picture;
  const numbers = JSON.stringify([
    camera,
    cutaway,
    view.tile,
    target.clientWidth,
    target.clientHeight,
    devicePixelRatio,
  ]);
  const state = [numbers, view.set, picture.world, cast];
  if (drawn.get(target)?.every((part, i) => part === state[i])) return false;
  if (!shared || shared.gl.isContextLost()) shared = new Renderer();
  shared.draw(target, picture);
  drawn.set(target, state);
  return true;
}
