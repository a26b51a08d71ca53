// Our meshes for solids. Most are solids of revolution about x, of length and diameter 1. They have fewer triangles
// than VPython's own, and come in more shapes.

import { along, cross, scaled, sum, unit } from "../view/vectors.js";

const PLAIN = [1, 1, 1];

/**
 * Revolve strips of [x, radius, shade, lean] points. Normals are smooth along a strip, and each strip has its own edge.
 * `lean` tips a normal outward, which makes a flat face catch the light as turned metal does.
 * The turn is shared equally among `tints`, each of which multiplies the object's colour.
 */
function lathe(strips, sides, tints = [PLAIN]) {
  const [pos, normal, color, index] = [[], [], [], []];
  const steps = sides / tints.length;
  tints.forEach((tint, sector) => {
    for (const strip of strips) {
      const first = pos.length / 3;
      strip.forEach(([x, radius, shade = 1, lean = 0], i) => {
        const before = strip[Math.max(i - 1, 0)];
        const after = strip[Math.min(i + 1, strip.length - 1)];
        for (let k = 0; k <= steps; k++) {
          const angle = (2 * Math.PI * ((sector - 0.5) * steps + k)) / sides;
          const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
          pos.push(x, radius * cos, radius * sin);
          const outward = after[0] - before[0] + lean * Math.abs(before[1] - after[1]);
          normal.push(before[1] - after[1], outward * cos, outward * sin);
          color.push(...tint.map((part) => part * shade));
          const here = first + i * (steps + 1) + k;
          const above = here - steps - 1;
          if (i && k && radius) index.push(here - 1, above, here);
          if (i && k && before[1]) index.push(above - 1, above, here - 1);
        }
      });
    }
  });
  return completed({ pos, normal, color, index });
}

/**
 * A solid with flat faces. Each face is a list of its corners, counterclockwise as seen from outside. Those that do not
 * face upward are darker, or the edges between them would not show.
 */
function polyhedron(faces) {
  const [pos, normal, color, index] = [[], [], [], []];
  for (const corners of faces) {
    const [first, [a, b, c]] = [pos.length / 3, corners];
    const outward = unit(cross(sum(b, scaled(a, -1)), sum(c, scaled(a, -1))));
    const tint = scaled(PLAIN, outward[1] > 0 ? 1.1 : 0.65);
    corners.forEach((corner, i) => {
      pos.push(...corner);
      normal.push(...outward);
      color.push(...tint);
      if (i > 1) index.push(first, first + i - 1, first + i);
    });
  }
  return completed({ pos, normal, color, index });
}

/** A mesh with the further arrays that VPython's renderer asks for. */
function completed(mesh) {
  const filled = (each, value) => new Array((mesh.pos.length / 3) * each).fill(value);
  const plain = { opacity: filled(1, 1), shininess: filled(1, 1), emissive: filled(1, 0) };
  return { ...mesh, ...plain, texpos: filled(2, 0), bumpaxis: filled(3, 0) };
}

/** A smooth strip. The arguments are the x and the radius of each of its points in turn. */
const strip = (...numbers) => along(numbers.length / 2, () => numbers.splice(0, 2));
/** Like `strip`, but each segment is a strip of its own, so that there is a sharp edge at every point. */
const edges = (...numbers) => strip(...numbers).flatMap((point, i, all) => (i ? [[all[i - 1], point]] : []));
/** A flat ring at x, between two radii. */
const face = (x, from, to, shade, lean) => [
  [x, from, shade, from && lean],
  [x, to, shade, to && lean],
];
/** The strips of a sphere that is centred at x, with `count` segments. */
const globe = (count, x) => [
  along(count + 1, (share) => [x - 0.5 * Math.cos(Math.PI * share), share < 1 ? 0.5 * Math.sin(Math.PI * share) : 0]),
];
/** The strips of a thin torus, with `count` segments. */
const tube = (count) => [
  along(count + 1, (share) => [
    0.5 - 0.5 * Math.cos(2 * Math.PI * share),
    0.474 + 0.026 * Math.sin(2 * Math.PI * share),
  ]),
];

const CYLINDER = edges(0, 0, 0, 0.5, 1, 0.5, 1, 0);
const CONE = edges(0, 0, 0, 0.5, 1, 0.001);
const FLYWHEEL = [face(0, 0, 0.48, 1, 0.3), strip(0, 0.48, 0.2, 0.5, 0.8, 0.5, 1, 0.48), face(1, 0.48, 0, 1, 0.3)];
const DRUM = [
  face(0, 0, 0.47, 1, 0.2),
  strip(0, 0.47, 0.01, 0.5, 0.03, 0.5, 0.97, 0.5, 0.99, 0.5, 1, 0.47),
  face(1, 0.47, 0, 1, 0.2),
];
/** A ball with its top cut off, at 0.45 of its radius above the centre. */
const bowl = (count) => {
  const side = along(count + 1, (share) => share * Math.acos(-0.45)).map((a) => [
    0.5 - 0.5 * Math.cos(a),
    0.5 * Math.sin(a),
  ]);
  return [side, face(...side.at(-1), 0, 0.85, 0.3)];
};
const CAPPED = globe(24, 0.5).map((points) => points.map(([x, radius]) => [x, radius, x > 0.97 ? 4 : 0.85]));
const FLARE = [strip(0, 0.004, 0.25, 0.07, 0.5, 0.14, 0.72, 0.23, 0.89, 0.36, 1, 0.5)];
const POST = [strip(0, 0.5, 0.5, 0.38, 1, 0.2)];
const FOOT = [strip(0, 0.5, 0.3, 0.5), strip(0.3, 0.5, 0.5, 0.47, 0.7, 0.2, 1, 0)];
const TABLE = [face(0, 0, 0.5, 1, 0), face(1, 0.5, 0, 1, 0.12)];
const RIM = edges(0, 0.48, 0, 0.5, 1, 0.5, 1, 0.48, 0, 0.48);
// A flame is brightest at the nozzle.
const FLAME = [strip(0, 0.3, 0.08, 0.45, 0.2, 0.5, 0.4, 0.42, 0.7, 0.2, 1, 0).map(([x, r]) => [x, r, 2.6 - 1.9 * x])];
const [NEAR, FAR] = [0.5, -0.5].map((z) => [
  [0, -0.5, z],
  [1, -0.5, z],
  [1, 0.5, z],
]);
const WEDGE = polyhedron([
  NEAR,
  [...FAR].reverse(),
  ...[0, 1, 2].map((k) => [NEAR[(k + 1) % 3], NEAR[k], FAR[k], FAR[(k + 1) % 3]]),
]);

// There are only three stripes, so that a spin appears to go the right way even at five frames a second.
const striped = (dark) => [dark, PLAIN, dark, PLAIN, dark, PLAIN];
const COPPER = striped([0.66, 0.33, 0.2]);
const BANDS = striped([0.56, 0.56, 0.62]); // these suit any colour, and the copper stripes suit only brass
const POINTED = [face(0, 0, 0.5, 1, 0.3), CONE[1]];

/** For each kind of solid, the `arrays` of its mesh, and a coarser mesh for its `shadow` if it casts one. */
export const MESHES = {
  rod: { arrays: lathe(CYLINDER, 12), shadow: lathe(CYLINDER, 8) },
  cone: { arrays: lathe(CONE, 16), shadow: lathe(CONE, 16) },
  ball: { arrays: lathe(globe(12, 0), 28), shadow: lathe(globe(6, 0), 20) },
  bead: { arrays: lathe(globe(7, 0), 14), shadow: lathe(globe(4, 0), 10) },
  "twin ball": { arrays: lathe(globe(10, 0), 24, striped([0.3, 0.3, 0.3])), shadow: lathe(globe(6, 0), 20) },
  shaft: { arrays: lathe(CYLINDER, 12) },
  head: { arrays: lathe(CONE, 16) },
  flame: { arrays: lathe(FLAME, 16) },
  wedge: { arrays: WEDGE, shadow: WEDGE },
  spot: { arrays: lathe([face(1, 0.5, 0, 1, 0)], 28) },
  post: { arrays: lathe(POST, 12) },
  foot: { arrays: lathe(FOOT, 32) },
  rim: { arrays: lathe(RIM, 72) },
  table: { arrays: lathe(TABLE, 72, striped([0.8, 0.8, 0.82])) },
  flare: { arrays: lathe(FLARE, 24), shadow: lathe([strip(0, 0.004, 0.7, 0.22, 1, 0.5)], 12) },
  "striped disk": { arrays: lathe(FLYWHEEL, 54, COPPER), shadow: lathe(CYLINDER, 36) },
  "striped cone": { arrays: lathe(POINTED, 60, COPPER), shadow: lathe(CONE, 36) },
  "striped ball": { arrays: lathe(globe(20, 0.5), 48, COPPER), shadow: lathe(globe(10, 0.5), 30) },
  "capped ball": { arrays: lathe(CAPPED, 48, striped([0.55, 0.8, 0.55])), shadow: lathe(globe(10, 0.5), 30) },
  "striped bowl": { arrays: lathe(bowl(16), 48, striped([0.8, 0.74, 0.7])), shadow: lathe(bowl(8), 30) },
  "striped drum": { arrays: lathe(DRUM, 48, COPPER), shadow: lathe(CYLINDER, 24) },
  drum: { arrays: lathe(DRUM, 40), shadow: lathe(CYLINDER, 28) },
  "striped tyre": { arrays: lathe(tube(8), 60, COPPER), shadow: lathe(tube(4), 40) },
  "banded disk": { arrays: lathe(FLYWHEEL, 54, BANDS), shadow: lathe(CYLINDER, 36) },
  "banded cone": { arrays: lathe(POINTED, 60, BANDS), shadow: lathe(CONE, 36) },
  "banded ball": { arrays: lathe(globe(20, 0.5), 48, BANDS), shadow: lathe(globe(10, 0.5), 30) },
  "banded drum": { arrays: lathe(DRUM, 48, BANDS), shadow: lathe(CYLINDER, 24) },
  "banded tyre": { arrays: lathe(tube(8), 60, BANDS), shadow: lathe(tube(4), 40) },
  "plain disk": { arrays: lathe(FLYWHEEL, 54), shadow: lathe(CYLINDER, 36) },
  "plain cone": { arrays: lathe(POINTED, 60), shadow: lathe(CONE, 36) },
  "plain ball": { arrays: lathe(globe(28, 0.5), 60), shadow: lathe(globe(10, 0.5), 30) },
  slab: {}, // a box on which shadows fall
  box: { shadow: lathe(edges(-0.5, 0, -0.5, Math.SQRT1_2, 0.5, Math.SQRT1_2, 0.5, 0), 4, Array(4).fill(PLAIN)) },
};
