// Collects triangles that are already placed on the screen, and draws them in one call. Without a graphics card each
// draw call is slow.

import { BATCH_FRAGMENT, BATCH_VERTEX } from "../vpython/shaders.js";

const FLOATS = 10; // in each vertex: 3 for its position, 4 for its colour, and 3 for `section` in the vertex shader

function compileProgram(gl) {
  const program = gl.createProgram();
  for (const [kind, source] of [
    [gl.VERTEX_SHADER, BATCH_VERTEX],
    [gl.FRAGMENT_SHADER, BATCH_FRAGMENT],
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

export class Batch {
  constructor(gl) {
    Object.assign(this, { gl, program: compileProgram(gl), layout: gl.createVertexArray(), buffer: gl.createBuffer() });
    Object.assign(this, { vertices: [], indices: [] });
    for (const name of ["screen", "solid"]) this[name] = gl.getUniformLocation(this.program, name);
    gl.bindVertexArray(this.layout);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.buffer);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    for (const [location, size, offset] of [
      [0, 3, 0],
      [1, 4, 3],
      [2, 3, 7],
    ]) {
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, size, gl.FLOAT, false, 4 * FLOATS, 4 * offset);
    }
    gl.bindVertexArray(null);
  }

  /** Add a vertex, at (x, y) pixels from the centre of the view and at depth z. Returns its number, for `triangle`. */
  vertex(x, y, z, color, alpha, across, halfWidth, roundness) {
    return this.vertices.push(x, y, z, color[0], color[1], color[2], alpha, across, halfWidth, roundness) / FLOATS - 1;
  }

  triangle(a, b, c) {
    this.indices.push(a, b, c);
  }

  /**
   * Draw the triangles, and empty the batch. Unless they are `solid`, they are blended and hide nothing drawn later.
   */
  draw({ solid }) {
    const { gl, vertices, indices } = this;
    Object.assign(this, { vertices: [], indices: [] });
    if (!indices.length) return;
    gl.useProgram(this.program);
    gl.bindVertexArray(this.layout);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.buffer);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(vertices), gl.STREAM_DRAW);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint32Array(indices), gl.STREAM_DRAW);
    gl.uniform2f(this.screen, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.uniform1i(this.solid, solid);
    gl.disable(gl.CULL_FACE);
    gl.depthMask(solid);
    if (!solid) gl.enable(gl.BLEND);
    gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.drawElements(gl.TRIANGLES, indices.length, gl.UNSIGNED_INT, 0);
    gl.disable(gl.BLEND);
    gl.depthMask(true);
    gl.enable(gl.CULL_FACE);
    gl.bindVertexArray(null);
  }
}
