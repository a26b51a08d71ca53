// Solids of revolution about x, of length and diameter 1. They are lighter than VPython's own, and there are more.

/** Revolve strips of [x, radius] points. Normals are smooth along a strip, and each strip has its own edge. */
function lathe(strips, sides, arcs = [[0, 1]]) {
  const pos = [];
  const normal = [];
  const index = [];
  for (const [from, to] of arcs) {
    for (const strip of strips) {
      const first = pos.length / 3;
      strip.forEach(([x, radius], i) => {
        const before = strip[Math.max(i - 1, 0)];
        const after = strip[Math.min(i + 1, strip.length - 1)];
        for (let k = 0; k <= sides; k++) {
          const angle = 2 * Math.PI * (from + ((to - from) * k) / sides);
          const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
          pos.push(x, radius * cos, radius * sin);
          normal.push(before[1] - after[1], (after[0] - before[0]) * cos, (after[0] - before[0]) * sin);
          const here = first + i * (sides + 1) + k;
          const above = here - sides - 1;
          if (i && k && radius) index.push(here - 1, above, here);
          if (i && k && before[1]) index.push(above - 1, above, here - 1);
        }
      });
    }
  }
  const filled = (each, value) => new Array((pos.length / 3) * each).fill(value);
  const plain = { color: filled(3, 1), opacity: filled(1, 1), shininess: filled(1, 1), emissive: filled(1, 0) };
  return { pos, normal, index, ...plain, texpos: filled(2, 0), bumpaxis: filled(3, 0) };
}

const edges = (...points) => points.slice(1).map((point, i) => [points[i], point]);
const sampled = (count, point) => Array.from({ length: count + 1 }, (_, i) => point((Math.PI * i) / count));

const CYLINDER = edges([0, 0], [0, 0.5], [1, 0.5], [1, 0]);
const CONE = edges([0, 0], [0, 0.5], [1, 0.001]);
const TYRE = [sampled(12, (a) => [0.5 - 0.5 * Math.cos(2 * a), 0.463 + 0.037 * Math.sin(2 * a)])];

export const MESHES = {
  rod: lathe(CYLINDER, 20),
  cone: lathe(CONE, 20),
  taper: lathe([[[0, 0], [0, 1]], [[0, 1.4], [0.04, 0.75], [0.12, 0.5], [0.5, 0.38], [1, 0.2]]], 24),
  rim: lathe(edges([0, 0.48], [0, 0.5], [1, 0.5], [1, 0.48], [0, 0.48]), 96),
  ball: lathe([sampled(14, (a) => [-0.5 * Math.cos(a), a < 3.1 ? 0.5 * Math.sin(a) : 0])], 28),
};

// A striped solid is two objects, each with every other sector of six.
for (const [name, strips] of Object.entries({ cylinder: CYLINDER, cone: CONE, tyre: TYRE })) {
  for (const half of [0, 1]) {
    MESHES[`${name} ${half}`] = lathe(strips, 16, [0, 2, 4].map((k) => [(k + half) / 6, (k + half + 1) / 6]));
  }
}
