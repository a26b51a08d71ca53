// The shaders that light VPython's solids, and those that draw the batches which replace its curves.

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

// Vertices come in pixels from the centre of the screen.
export const BATCH_VERTEX = `#version 300 es
layout(location = 0) in vec3 place;
layout(location = 1) in vec4 color;
layout(location = 2) in vec3 section; // pixels from a ribbon's middle, its half-width, and its roundness
// For a dot they are the pixels from its centre along each axis, and minus its radius.
uniform vec2 screen;
out vec4 paint;
out vec3 across;

void main() {
  gl_Position = vec4(2.0 * place.xy / screen, place.z, 1.0);
  paint = color;
  across = section;
}`;

export const BATCH_FRAGMENT = `#version 300 es
precision mediump float;
in vec4 paint;
in vec3 across;
uniform bool solid;
out vec4 output_color;

void main() {
  float side = across.x / (abs(across.y) + 0.01);
  float inside = across.z < 0.0 ? -across.z - length(across.xy) : across.y - abs(across.x);
  float cover = solid ? 1.0 : clamp(inside + 0.5, 0.0, 1.0);
  output_color = vec4(paint.rgb * (1.0 - max(across.z, 0.0) * (side * side - 0.15)), paint.a * cover);
}`;
