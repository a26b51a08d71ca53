// Lighting for VPython's solids, and the ribbons that stand in for its curves.

export const SOLID_VERTEX = `#version 300 es
in vec3 pos, normal, color, bumpaxis;
in float opacity, shininess, emissive;
in vec2 texpos;
uniform vec4 objectData[5]; // position, axis, up, size, colour
uniform mat4 viewMatrix, projMatrix;
out vec3 facing, paint;

void main() {
  vec3 x = normalize(objectData[1].xyz / objectData[3].x);
  vec3 y = normalize(objectData[2].xyz / max(length(objectData[2].xyz), 1e-18));
  mat3 turn = mat3(x, y, cross(x, y));
  vec3 size = objectData[3].xyz;
  gl_Position = projMatrix * viewMatrix * vec4(turn * (size * pos) + objectData[0].xyz, 1.0);
  facing = mat3(viewMatrix) * turn * normalize(normal / size);
  // The library binds every attribute, so none may be optimised away.
  paint = color * objectData[4].rgb + 1e-9 * (opacity + shininess + emissive + texpos.x + bumpaxis.x);
}`;

// The lights go with the camera: a key from the upper left, a fill from the right, and a highlight.
export const SOLID_FRAGMENT = `#version 300 es
precision mediump float;
in vec3 facing, paint;
out vec4 output_color;

void main() {
  vec3 n = normalize(facing);
  float key = max(dot(n, vec3(-0.42, 0.68, 0.60)), 0.0);
  float fill = max(dot(n, vec3(0.35, -0.55, 0.76)), 0.0);
  float shine = max(dot(n, vec3(-0.27, 0.36, 0.893)), 0.0);
  shine *= shine; shine *= shine; shine *= shine; shine *= shine; shine *= shine;
  output_color = vec4(paint * (0.44 + 0.58 * key + 0.34 * fill) + 0.2 * shine * paint.r + 0.04 * shine, 1.0);
}`;

// Each segment is a rectangle that faces the camera. Its ends overlap its neighbours', which keeps a cusp sharp.
export const RIBBON_VERTEX = `#version 300 es
layout(location = 0) in vec4 from; // x, y, z and freshness
layout(location = 1) in vec4 to;
uniform mat4 transform;
uniform vec2 halfScreen; // pixels
uniform vec2 radius;     // pixels at unit distance, and the least in pixels
out vec2 shade;          // across the ribbon from -1 to 1, and freshness

void main() {
  vec4 a = transform * vec4(from.xyz, 1.0);
  vec4 b = transform * vec4(to.xyz, 1.0);
  vec2 along = (b.xy / b.w - a.xy / a.w) * halfScreen;
  along = dot(along, along) > 1e-8 ? normalize(along) : vec2(1.0, 0.0);
  float end = float(gl_VertexID & 2) - 1.0;
  float side = float(2 * (gl_VertexID & 1)) - 1.0;
  vec4 point = end < 0.0 ? a : b;
  vec2 offset = (side * vec2(-along.y, along.x) + 0.4 * end * along) * max(radius.x / point.w, radius.y);
  gl_Position = point + vec4(offset / halfScreen * point.w, 0.0, 0.0);
  shade = vec2(side, end < 0.0 ? from.w : to.w);
}`;

export const RIBBON_FRAGMENT = `#version 300 es
precision mediump float;
in vec2 shade;
uniform vec3 paint, background;
uniform float roundness;
out vec4 output_color;

void main() {
  output_color = vec4(mix(background, paint * (1.0 - roundness * (shade.x * shade.x - 0.15)), shade.y), 1.0);
}`;
