// Solids of revolution about x, of length and diameter 1. They are lighter than VPython's own, and there are more.

/**
 * Revolve strips of [x, radius, shade, lean] points. Normals are smooth along a strip, and each strip has its own edge.
 * `lean` tips a normal outward, which makes a flat face catch the light as turned metal does.
 */
function lathe(strips, sides, arcs = [[0, 1]]) {
  const [pos, normal, color, index] = [[], [], [], []];
  for (const [from, to] of arcs) {
    for (const strip of strips) {
      const first = pos.length / 3;
      strip.forEach(([x, radius, shade = 1, lean = 0], i) => {
        const before = strip[Math.max(i - 1, 0)];
        const after = strip[Math.min(i + 1, strip.length - 1)];
        for (let k = 0; k <= sides; k++) {
          const angle = 2 * Math.PI * (from + ((to - from) * k) / sides);
          const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
          pos.push(x, radius * cos, radius * sin);
          const outward = after[0] - before[0] + lean * Math.abs(before[1] - after[1]);
          normal.push(before[1] - after[1], outward * cos, outward * sin);
          color.push(shade, shade, shade);
          const here = first + i * (sides + 1) + k;
          const above = here - sides - 1;
          if (i && k && radius) index.push(here - 1, above, here);
          if (i && k && before[1]) index.push(above - 1, above, here - 1);
        }
      });
    }
  }
  const filled = (each, value) => new Array((pos.length / 3) * each).fill(value);
  const plain = { opacity: filled(1, 1), shininess: filled(1, 1), emissive: filled(1, 0) };
  return { pos, normal, color, index, ...plain, texpos: filled(2, 0), bumpaxis: filled(3, 0) };
}

const edges = (...points) => points.slice(1).map((point, i) => [points[i], point]);
const sampled = (count, point) => Array.from({ length: count + 1 }, (_, i) => point((Math.PI * i) / count));

const CYLINDER = edges([0, 0], [0, 0.5], [1, 0.5], [1, 0]);
const CONE = edges([0, 0], [0, 0.5], [1, 0.001]);
const FACE = [
  [
    [0, 0],
    [0, 0.43, 1, 0.35],
  ],
  [
    [0, 0.43, 0.7],
    [0, 0.445, 0.7],
  ],
  [
    [0, 0.445, 1, 0.2],
    [0, 0.5, 1, 0.7],
  ],
];
const flipped = (strips) => strips.map((strip) => strip.map(([x, ...rest]) => [1 - x, ...rest]).reverse());
const DISK = [
  ...FACE,
  [
    [0, 0.5],
    [1, 0.5],
  ],
  ...flipped(FACE),
];
const GLOBE = [sampled(24, (a) => [0.5 - 0.5 * Math.cos(a), a < 3.1 ? 0.5 * Math.sin(a) : 0])];
const TYRE = [sampled(12, (a) => [0.5 - 0.5 * Math.cos(2 * a), 0.463 + 0.037 * Math.sin(2 * a)])];

export const MESHES = {
  rod: lathe(CYLINDER, 16),
  cone: lathe(CONE, 20),
  taper: lathe(
    [
      [
        [0, 0],
        [0, 1],
      ],
      [
        [0, 1.4],
        [0.04, 0.75],
        [0.12, 0.5],
        [0.5, 0.38],
        [1, 0.2],
      ],
    ],
    24,
  ),
  rim: lathe(edges([0, 0.48], [0, 0.5], [1, 0.5], [1, 0.48], [0, 0.48]), 96),
  ball: lathe([sampled(14, (a) => [-0.5 * Math.cos(a), a < 3.1 ? 0.5 * Math.sin(a) : 0])], 28),
};

// A striped solid is two objects, each with every other sector of six.
for (const [name, strips] of Object.entries({ cylinder: DISK, cone: [...FACE, CONE[1]], globe: GLOBE, tyre: TYRE })) {
  for (const half of [0, 1]) {
    MESHES[`${name} ${half}`] = lathe(
      strips,
      11,
      [0, 2, 4].map((k) => [(k + half) / 6, (k + half + 1) / 6]),
    );
  }
}
