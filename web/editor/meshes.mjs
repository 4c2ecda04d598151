// Triangles for the unit shapes of shotverse_core/previz/solids.py.

/**
 * A profile of [radius, height] pairs, swept about y. Four sides at radius √2 make a square of side 2.
 * @param {Pixel[]} profile
 * @param {number} sides
 */
function lathe(profile, sides) {
  const corners = profile.flatMap(([radius, height]) =>
    Array.from({ length: sides }, (_, side) => {
      const angle = (2 * Math.PI * (side + 0.5)) / sides;
      return [radius * Math.sin(angle), height, radius * Math.cos(angle)];
    }),
  );
  const triangles = [];
  for (let ring = 1; ring < profile.length; ring++) {
    for (let side = 0; side < sides; side++) {
      const [a, b] = [side, (side + 1) % sides].map((own) => ring * sides + own);
      if (profile[ring - 1][0] > 1e-6) triangles.push(a - sides, b - sides, b);
      if (profile[ring][0] > 1e-6) triangles.push(a - sides, b, a);
    }
  }
  return { corners: new Float32Array(corners.flat()), triangles: new Uint16Array(triangles) };
}

/** @type {(radius: number, top: number) => Pixel[]} */
const capped = (radius, top) => [
  [0, -1],
  [radius, -1],
  [top, 1],
  [0, 1],
];

/**
 * Box, ball, cylinder and pyramid.
 * @param {number} sides of the round ones
 */
export function unitMeshes(sides) {
  const arc = Array.from({ length: sides / 2 + 1 }, (_, i) => (2 * Math.PI * i) / sides);
  const ball = arc.map((angle) => /** @type {Pixel} */ ([Math.sin(angle), -Math.cos(angle)]));
  return [
    lathe(capped(Math.SQRT2, Math.SQRT2), 4),
    lathe(ball, sides),
    lathe(capped(1, 1), sides),
    lathe(capped(Math.SQRT2, 0), 4),
  ];
}
