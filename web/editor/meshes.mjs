// The solids of shotverse_core/previz/solids.py as triangles, for one camera.
// Culling and detail are chosen here, not instanced, since a browser with no GPU pays dearly for each instance.

/** Position, smooth normal (zero on flat faces) and premultiplied colour. */
export const VERTEX_FLOATS = 10;
const [BOX, BALL, CYLINDER] = [0, 1, 2];
const WORST_ERROR = 0.4; // pixels between a curve and its chord

/** @type {Map<string, {corners: number[], triangles: number[]}>} */
const unitMeshes = new Map();

/**
 * A profile of [radius, height] pairs, swept about y. Four sides at radius √2 make a square of side 2.
 * @param {number[][]} profile
 * @param {number} sides
 */
function lathe(profile, sides) {
  const corners = profile.flatMap(([radius, height]) =>
    Array.from({ length: sides }, (_, side) => {
      const angle = (2 * Math.PI * (side + 0.5)) / sides;
      return [radius * Math.sin(angle), height, radius * Math.cos(angle)];
    }).flat(),
  );
  const triangles = [];
  for (let ring = 1; ring < profile.length; ring++) {
    for (let side = 0; side < sides; side++) {
      const [a, b] = [side, (side + 1) % sides].map((own) => ring * sides + own);
      triangles.push(a - sides, b - sides, b, a - sides, b, a);
    }
  }
  const top = (profile.length - 1) * sides;
  for (let side = 2; side < sides; side++) triangles.push(0, side, side - 1, top, top + side - 1, top + side);
  return { corners, triangles };
}

/**
 * @param {number} kind
 * @param {number} pixels the solid's radius in the picture
 */
function unitMesh(kind, pixels) {
  const round = kind === BALL || kind === CYLINDER;
  const sides = round ? Math.min(4 * Math.ceil((Math.PI * Math.sqrt(pixels / (2 * WORST_ERROR))) / 4) + 2, 50) : 4;
  const name = `${kind} ${sides}`;
  let mesh = unitMeshes.get(name);
  if (!mesh) {
    const arc = Array.from({ length: sides / 2 }, (_, i) => (2 * Math.PI * (i + 0.5)) / sides);
    const radius = round ? 1 : Math.SQRT2;
    const straight = [
      [radius, -1],
      [kind === BOX || round ? radius : 0, 1],
    ];
    mesh = lathe(kind === BALL ? arc.map((angle) => [Math.sin(angle), -Math.cos(angle)]) : straight, sides);
    unitMeshes.set(name, mesh);
  }
  return mesh;
}

/**
 * @param {Float32Array} solids sixteen numbers each: kind, three axes, centre and colour
 * @param {Camera} camera
 * @param {Pixel} size
 * @param {Pixel} [cutaway] dims the solids, and lays flat those nearer than [0] and higher than [1]
 */
export function triangulate(solids, { eye, right, down, forward, focal, centre }, size, cutaway) {
  /** @type {number[]} */
  const vertices = [];
  /** @type {number[]} */
  const triangles = [];
  const slopes = size.map((side, i) => Math.max(centre[i], side - centre[i]) / focal[i]);
  for (let row = 0; row < solids.length; row += 16) {
    const [kind, ax, ay, az, bx, by, bz, cx, cy, cz, x, y, z, red, green, blue] = solids.subarray(row, row + 16);
    const along = (/** @type {Vector} */ to) => (x - eye[0]) * to[0] + (y - eye[1]) * to[1] + (z - eye[2]) * to[2];
    const squares = [ax * ax + ay * ay + az * az, bx * bx + by * by + bz * bz, cx * cx + cy * cy + cz * cz];
    const [reach, rise] = [Math.sqrt(squares[0] + squares[1] + squares[2]), Math.abs(ay) + Math.abs(by) + Math.abs(cy)];
    const depth = along(forward);
    const laid = cutaway !== undefined && y + rise > cutaway[1] && depth + rise * forward[1] < cutaway[0];
    if (laid && y - rise > cutaway[1]) continue; // a ceiling has no footprint
    const outside = (/** @type {Vector} */ to, /** @type {number} */ slope) =>
      Math.abs(along(to)) - reach > (depth + reach) * slope;
    if (outside(right, slopes[0]) || outside(down, slopes[1])) continue;

    const radius = Math.sqrt(Math.max(squares[0], squares[2], kind === BALL ? squares[1] : 0));
    const mesh = unitMesh(kind, (radius * focal[0]) / Math.max(depth - reach, radius));
    const alpha = laid ? 0.3 : cutaway ? 0.6 : 1;
    const [tone, squash, smooth] = [cutaway ? 0.75 * alpha : 1, laid ? 0.002 : 1, kind === BALL && !laid ? 1 : 0];
    const first = vertices.length / VERTEX_FLOATS;
    for (const corner of mesh.triangles) triangles.push(first + corner);
    for (let i = 0; i < mesh.corners.length; i += 3) {
      const [u, v, w] = [mesh.corners[i], mesh.corners[i + 1], mesh.corners[i + 2]];
      const [p, q, r] = [(smooth * u) / squares[0], (smooth * v) / squares[1], (smooth * w) / squares[2]];
      // What is under the floor is pressed up to it.
      const height = Math.max(y + ay * u + by * v + cy * w, 0) * squash;
      vertices.push(x + ax * u + bx * v + cx * w, height, z + az * u + bz * v + cz * w);
      vertices.push(ax * p + bx * q + cx * r, ay * p + by * q + cy * r, az * p + bz * q + cz * r);
      vertices.push(red * tone, green * tone, blue * tone, alpha);
    }
  }
  return { vertices: new Float32Array(vertices), triangles: new Uint32Array(triangles) };
}
