// Draws a stage into a 2D canvas. A page gets few WebGL contexts, so every view of every editor shares one.
import { freshContext } from "./dom.mjs";
import { unitMeshes } from "./meshes.mjs";
import { FLOOR, SOLIDS } from "./shaders.mjs";

const SET_SIDES = 16;
const CAST_SIDES = 28;

/** @typedef {{camera: Camera, view: View, cast: Cast | undefined, cutaway?: Pixel}} Picture */

class Renderer {
  canvas = new OffscreenCanvas(1, 1);

  constructor() {
    const gl = this.canvas.getContext("webgl2", { antialias: true });
    if (!gl) throw new Error("The editor needs WebGL2; turn on the browser's hardware acceleration.");
    this.gl = gl;
    this.floor = this.#program(FLOOR);
    this.solids = this.#program(SOLIDS);
    this.instances = gl.createBuffer();
    this.setMeshes = unitMeshes(SET_SIDES).map((mesh) => this.#upload(mesh));
    this.castMeshes = unitMeshes(CAST_SIDES).map((mesh) => this.#upload(mesh));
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
    gl.disable(gl.DEPTH_TEST);
    this.#use(this.floor, target, picture);
    gl.bindVertexArray(null);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.CULL_FACE);
    const uniform = this.#use(this.solids, target, picture);
    gl.uniform2fv(uniform("cutaway"), picture.cutaway ?? [-1e30, 0]);
    this.#drawSolids(this.setMeshes, picture.view.set.solids);
    // Nothing of the cast is cut away, and haze leaves three quarters of it.
    gl.uniform2f(uniform("cutaway"), -1e30, 0.75);
    this.#drawSolids(this.castMeshes, picture.cast?.solids ?? []);
    gl.disable(gl.CULL_FACE);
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

  /**
   * @param {{array: WebGLVertexArrayObject, count: number}[]} meshes
   * @param {Solids} solids
   */
  #drawSolids(meshes, solids) {
    const { gl } = this;
    gl.bindBuffer(gl.ARRAY_BUFFER, this.instances);
    for (const [kind, rows] of solids.entries()) {
      if (!rows.length) continue;
      gl.bufferData(gl.ARRAY_BUFFER, rows, gl.STREAM_DRAW);
      gl.bindVertexArray(meshes[kind].array);
      gl.drawElementsInstanced(gl.TRIANGLES, meshes[kind].count, gl.UNSIGNED_SHORT, 0, rows.length / 16);
    }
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

  /** @param {{corners: Float32Array, triangles: Uint16Array}} mesh */
  #upload({ corners, triangles }) {
    const { gl } = this;
    const array = gl.createVertexArray();
    gl.bindVertexArray(array);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, triangles, gl.STATIC_DRAW);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, corners, gl.STATIC_DRAW);
    gl.enableVertexAttribArray(0);
    gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.instances);
    for (let location = 1; location <= 6; location++) {
      const [count, offset] = location === 6 ? [1, 0] : [3, 12 * location - 8];
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, count, gl.FLOAT, false, 64, offset);
      gl.vertexAttribDivisor(location, 1);
    }
    return { array, count: triangles.length };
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
  const state = [numbers, view.set, cast];
  if (drawn.get(target)?.every((part, i) => part === state[i])) return;
  if (!shared || shared.gl.isContextLost()) shared = new Renderer();
  shared.draw(target, picture);
  drawn.set(target, state);
}
