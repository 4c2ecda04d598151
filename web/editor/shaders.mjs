// The two programs that draw a stage: its floor, then its solids. Lit like the animatic.

const HEAD = `#version 300 es
precision highp float;
uniform mat3 axes;    // camera to world
uniform vec3 eye;
uniform vec4 lens;    // fx, fy, cx, cy, in half pictures from the middle
uniform float near, tile;
uniform float leastClarity;
uniform bool throughLens;
const vec3 SKY = vec3(206, 218, 232) / 255.;
float clarity(float depth) { float left = max(1. - depth / (240. * tile), 0.); return left * left; }
`;

export const FLOOR = [
  `${HEAD}
out vec3 ray;
void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4. - 1.;
  ray = axes * vec3((corner - lens.zw) / lens.xy, 1);
  gl_Position = vec4(corner.x, -corner.y, 1, 1);
}`,
  `${HEAD}
in vec3 ray;
out vec4 colour;
float lines(vec2 place) {
  vec2 width = fwidth(place), away = abs(fract(place + .5) - .5) / width;
  return max(1. - min(away.x, away.y), 0.) * max(1. - 5. * max(width.x, width.y), 0.);
}
void main() {
  float depth = -eye.y / ray.y;
  vec2 place = (eye.xz + ray.xz * depth) / (2. * tile);
  float grid = depth > 0. ? .2 * lines(place) + .3 * lines(place / 10.) : 0.;
  vec3 ground = vec3(150, 148, 143) / 255. * (.9 - .5 * grid);
  colour = throughLens ? vec4(depth > 0. ? mix(SKY, ground, clarity(depth)) : SKY, 1) : vec4(vec3(.5), 1) * grid;
}`,
];

export const SOLIDS = [
  `${HEAD}
layout(location = 0) in vec3 world;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 paint;
out vec3 seen, curve;
flat out vec4 body;
void main() {
  seen = (world - eye) * axes;
  curve = normal * axes;
  body = paint;
  vec2 across = seen.xy * lens.xy + lens.zw * seen.z;
  gl_Position = vec4(across.x, -across.y, seen.z - 2. * near, seen.z);
}`,
  `${HEAD}
in vec3 seen, curve;
flat in vec4 body;
out vec4 colour;
void main() {
  vec3 facet = cross(dFdx(seen), dFdy(seen));
  vec3 normal = normalize(curve == vec3(0) ? faceforward(facet, seen, facet) : curve);
  vec3 lit = body.rgb * (.66 + .3 * dot(axes * normal, normalize(vec3(.45, .75, .5))) - .2 * normal.z);
  colour = vec4(throughLens ? mix(SKY, lit, max(clarity(seen.z), leastClarity)) : lit, body.a);
}`,
];
