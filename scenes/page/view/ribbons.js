// Draws each of VPython's curves in one batch.

import { clipMatrix } from "./framing.js";
import { RIBBON_FRAGMENT, RIBBON_VERTEX } from "../vpython/shaders.js";
import { feeds } from "../link/state.js";
import { cross, scaled, unit } from "./vectors.js";

const MAX_POINTS = 16000; // four vertices each, under 16-bit indices
const FADE = 0.3; // the oldest share of a trail, which fades into the background
const STRIDE = 16; // bytes in a vertex

function link(gl) {
  const program = gl.createProgram();
  for (const [kind, source] of [
    [gl.VERTEX_SHADER, RIBBON_VERTEX],
    [gl.FRAGMENT_SHADER, RIBBON_FRAGMENT],
  ]) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
  return program;
}

export class Ribbons {
  constructor(gl) {
    this.gl = gl;
    this.program = link(gl);
    const names = ["transform", "halfScreen", "radius", "paint", "background", "roundness"];
    this.uniforms = Object.fromEntries(names.map((name) => [name, gl.getUniformLocation(this.program, name)]));
    this.buffers = new Map(); // by feed
    this.scratch = new Float32Array(16 * MAX_POINTS);
    this.layout = gl.createVertexArray();
    gl.bindVertexArray(this.layout);
    const corners = [0, 2, 1, 1, 2, 3];
    const indices = Uint16Array.from({ length: 6 * MAX_POINTS }, (_, i) => 4 * Math.floor(i / 6) + corners[i % 6]);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
    gl.enableVertexAttribArray(0);
    gl.enableVertexAttribArray(1);
    gl.bindVertexArray(null);
  }

  /** Bind a feed's buffer, refilled if the feed has changed, and return its number of points. */
  bind(name, values, fades) {
    const { gl, scratch } = this;
    if (!this.buffers.has(name)) this.buffers.set(name, { buffer: gl.createBuffer() });
    const held = this.buffers.get(name);
    gl.bindBuffer(gl.ARRAY_BUFFER, held.buffer);
    if (held.values !== values) {
      const rows = values.subarray(-4 * MAX_POINTS);
      const fadeTime = FADE * (rows.at(-4) - rows[0]);
      for (let i = 0; i < rows.length; i += 4) {
        const freshness = fades && fadeTime > 0 ? Math.min(0.3 + (0.7 * (rows[i] - rows[0])) / fadeTime, 1) : 1;
        for (let at = 4 * i; at < 4 * i + 16; at += 4) {
          scratch[at] = rows[i + 1];
          scratch[at + 1] = rows[i + 2];
          scratch[at + 2] = rows[i + 3];
          scratch[at + 3] = freshness;
        }
      }
      gl.bufferData(gl.ARRAY_BUFFER, scratch.subarray(0, 4 * rows.length), gl.DYNAMIC_DRAW);
      Object.assign(held, { values, count: rows.length / 4 });
    }
    return held.count;
  }

  /** `pixel` is the size of a CSS pixel on the canvas. */
  draw(curves, camera, background, pixel) {
    const { gl, uniforms } = this;
    const [width, height] = [gl.drawingBufferWidth / 2, gl.drawingBufferHeight / 2];
    gl.useProgram(this.program);
    gl.bindVertexArray(this.layout);
    gl.uniform2f(uniforms.halfScreen, width, height);
    gl.uniform3fv(uniforms.background, background);
    const rank = ({ feed }) => (/kept|twin/.test(feed) ? 0 : 1); // where trails coincide, the run's own is on top
    for (const { feed, origin, axis, up, scale, radius, color } of curves.sort((a, b) => rank(a) - rank(b))) {
      const values = feeds.get(feed)?.values;
      if (!(values?.length > 4)) continue;
      const count = this.bind(feed, values, !feed.includes("kept"));
      gl.vertexAttribPointer(0, 4, gl.FLOAT, false, STRIDE, 0);
      gl.vertexAttribPointer(1, 4, gl.FLOAT, false, STRIDE, 4 * STRIDE); // the next point
      const axes = [axis, scaled(unit(up), scale), scaled(unit(cross(axis, up)), scale)];
      gl.uniformMatrix4fv(uniforms.transform, false, clipMatrix(camera, origin, axes));
      gl.uniform2f(uniforms.radius, (radius * height) / camera.slope, (feed.startsWith("trail") ? 1.3 : 0.8) * pixel);
      gl.uniform3fv(uniforms.paint, color);
      gl.uniform1f(uniforms.roundness, feed.startsWith("coil") ? 0.55 : 0);
      gl.drawElements(gl.TRIANGLES, 6 * (count - 1), gl.UNSIGNED_SHORT, 0);
    }
    gl.bindVertexArray(null);
  }
}
