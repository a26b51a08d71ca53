// Places VPython's labels over the view as HTML, which is sharp at any pixel ratio and cheap to move.

import { arcPoints } from "./curves.js";
import { create, cssColor, element, state, style } from "../link/state.js";
import { along, clamp, scaled, sum } from "./vectors.js";

// A label's possible places around its point, best first. Each is an angle (rad) from its preferred side, and a ring.
const TURNS = [0, 1, -1, 2, -2, 3, -3, 4].map((eighths) => (eighths * Math.PI) / 4);
const RINGS = [0, 0.6, 1.2, 2, 3, 4, 6, 8]; // distances from the point, in heights of the label
const PLACES = RINGS.flatMap((ring) => TURNS.map((turn) => ({ ring, turn })));
const LARGEST_MASS = 0.3; // of the view's width; a larger solid is scenery, over which a label may stand
const SETTLING_FRAMES = 12; // a label that has moved aside stays there this long, so that it does not flutter

const shown = new Map(); // by key: {span, look, width, height, place, waited}

/**
 * A label's entry in `shown`. It is measured again if its text has changed, or the view's `size`, which sets its font.
 */
function labelEntry({ key, text, color }, size) {
  if (!shown.has(key)) shown.set(key, { span: element("labels").appendChild(create("span")) });
  const found = shown.get(key);
  const look = `${text} ${color} ${style.rem} ${size}`;
  if (found.look !== look) {
    Object.assign(found.span, { textContent: text, hidden: false });
    found.span.style.color = cssColor(color);
    Object.assign(found, { look, width: found.span.offsetWidth, height: found.span.offsetHeight });
  }
  return found;
}

const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/** Small squares on the screen that together cover a line through these points of the scene. */
function coveringSquares(points, radius, lens, width, height) {
  const places = points.map((point) => lens.place(point));
  return places.slice(1).flatMap((to, i) => {
    const from = places[i];
    return along(clamp(Math.ceil(Math.hypot(to.x - from.x, to.y - from.y) / 8) || 0, 2, 100), (share) => {
      const between = (name) => from[name] + share * (to[name] - from[name]);
      const half = Math.max(radius * between("scale"), 2);
      const [x, y] = [width / 2 + between("x") - half, height / 2 - between("y") - half];
      return { x, y, width: 2 * half, height: 2 * half };
    });
  });
}

/**
 * What a label is attached to: its point on the screen, the gap to leave there, its preferred side, and the squares
 * that cover its arrow.
 */
function anchor({ key, pos, away, clear }, arcs, lens, width, height) {
  const tail = sum(pos, scaled(away, clear ? -1 : -1e-6 * lens.camera.distance));
  const [to, from] = [lens.place(pos), lens.place(tail)];
  const side = to.x === from.x && to.y === from.y ? -Math.PI / 2 : Math.atan2(from.y - to.y, to.x - from.x);
  const arc = arcs.find((one) => one.key === key);
  const [line, radius] = arc ? [arcPoints(arc, arc.sweep), 2 * arc.radius] : [clear ? [tail, pos] : [], clear];
  const arrow = coveringSquares(line, radius, lens, width, height);
  return { x: width / 2 + to.x, y: height / 2 - to.y, gap: radius * to.scale + 3, side, arrow };
}

/** The rectangle that a label takes up in one of `PLACES`, moved inside the view if need be. */
function labelBox({ x, y, gap, side }, label, { ring, turn }, width, height) {
  const [dx, dy] = [Math.cos(side + turn), Math.sin(side + turn)];
  const [across, down] = scaled([dx, dy], 1 / Math.max(Math.abs(dx), Math.abs(dy)));
  const out = gap + ring * label.height;
  return {
    x: Math.round(clamp(x + across * (out + label.width / 2) - label.width / 2, 0, width - label.width)),
    y: Math.round(clamp(y + down * (out + label.height / 2) - label.height / 2, 0, height - label.height)),
    width: label.width + 1,
    height: label.height + 1,
  };
}

/** Draw a line from the edge of a label to its point, if they are far enough apart to need one. */
function setLeaderLine(span, placed, point) {
  const [dx, dy] = [point.x - placed.x - placed.width / 2, point.y - placed.y - placed.height / 2];
  const distance = Math.hypot(dx, dy);
  const edge = distance / Math.max(Math.abs((2 * dx) / placed.width), Math.abs((2 * dy) / placed.height), 1);
  const length = distance - edge - point.gap;
  const isNeeded = length > 0.55 * placed.height;
  span.style.setProperty("--lead", isNeeded ? `${Math.round(length)}px` : "");
  span.style.setProperty("--turn", isNeeded ? `${Math.atan2(dy, dx).toFixed(2)}rad` : "");
  span.style.setProperty("--edge-of-label", isNeeded ? `${Math.round(edge)}px` : "");
}

/** The rectangles of the text in the view's corners. */
const captions = () =>
  [...document.querySelectorAll("#key span, #status > *")].map((span) => ({
    x: span.offsetLeft + span.offsetParent?.offsetLeft,
    y: span.offsetTop + span.offsetParent?.offsetTop,
    width: span.offsetWidth,
    height: span.offsetHeight,
  }));

/** Small squares on the screen that cover each solid along its axis. Large ones, such as a slope, are left out. */
function solidSquares(solids, lens, width, height) {
  return solids.flatMap(({ pos, axis, size, isCentred }) => {
    const radius = Math.min(size[1], size[2]) / 2;
    if (Math.max(...size) * lens.place(pos).scale > LARGEST_MASS * width) return [];
    const inset = Math.min(radius / Math.hypot(...axis), 0.5);
    const ends = [inset, 1 - inset].map((share) => sum(pos, scaled(axis, isCentred ? share - 0.5 : share)));
    return coveringSquares(ends, radius, lens, width, height);
  });
}

/**
 * Put each label as near to its point as it can go, inside the view, and clear of the arrows and of other text. A
 * free-body diagram is drawn over the masses, so its labels also try to keep clear of what `solids()` gives, and to
 * stand nearer to their own arrow than to another of that colour.
 */
export function placeLabels(labels, curves, solids, lens, width, height) {
  const arcs = curves.filter(({ kind }) => kind === "turning arrow");
  const hasDiagram = curves.some(({ kind }) => kind === "flat arrow");
  const inSight = labels
    .map((label) => ({ label, point: anchor(label, arcs, lens, width, height) }))
    .filter(({ point }) => Math.abs(point.x / width - 0.5) < 0.55 && Math.abs(point.y / height - 0.5) < 0.55);
  const taken = inSight.length ? captions() : [];
  const arrows = inSight.flatMap(({ point }) => point.arrow);
  const obstacles = hasDiagram ? [...arrows, ...solidSquares(solids(), lens, width, height)] : [];
  for (const { label, point } of inSight) {
    const found = labelEntry(label, Math.min(width, height));
    const avoids = (squares) => (place) => {
      const candidate = labelBox(point, found, place, width, height);
      return !taken.some((other) => overlap(candidate, other)) && !squares.some((other) => overlap(candidate, other));
    };
    const near = PLACES.slice(0, 3 * TURNS.length);
    const alike = inSight.filter((other) => String(other.label.color) === String(label.color));
    const isUnmistakable = (place) => {
      const box = labelBox(point, found, place, width, height);
      const distance = ({ x, y }) => Math.hypot(x - box.x - box.width / 2, y - box.y - box.height / 2);
      return alike.every((other) => distance(other.point) >= distance(point));
    };
    const ideal = hasDiagram ? near.filter(isUnmistakable).find(avoids(obstacles)) : null;
    const best = ideal ?? near.find(avoids(arrows)) ?? PLACES.find(avoids(point.arrow));
    found.span.hidden = !best; // with no free place, it would only cover another label
    if (!best) continue;
    const mayStay = state.running && found.place; // a paused picture gets no further frames in which to settle
    const stays = mayStay && best !== found.place && avoids(arrows)(found.place) && found.waited++ < SETTLING_FRAMES;
    if (!stays) Object.assign(found, { place: best, waited: 0 });
    const placed = labelBox(point, found, found.place, width, height);
    found.span.style.transform = `translate(${placed.x}px, ${placed.y}px)`;
    setLeaderLine(found.span, placed, point);
    taken.push(placed);
  }
  for (const [key, { span }] of shown) {
    if (!inSight.some(({ label }) => label.key === key)) {
      span.remove();
      shown.delete(key);
    }
  }
}
