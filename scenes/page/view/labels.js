// Places VPython's labels over the view as HTML, which is sharp at any pixel ratio and cheap to move.

import { cssColor, element, style } from "../link/state.js";
import { along, clamp, scaled, sum } from "./vectors.js";

const TURNS = [0, 1, -1, 2, -2, 3, -3, 4].map((eighths) => (eighths * Math.PI) / 4); // from the side that is wanted
const RINGS = [0, 0.6, 1.2, 2, 3, 4, 6, 8]; // how far out a label may go, in its own heights
const PLACES = RINGS.flatMap((ring) => TURNS.map((turn) => ({ ring, turn })));
const PATIENCE = 12; // frames for which a label that has moved aside stays there, so that it does not flutter

const shown = new Map(); // by key: {span, look, width, height, place, waited}

/** Its type follows the view's `size`. */
function entry({ key, text, color }, size) {
  if (!shown.has(key)) shown.set(key, { span: element("labels").appendChild(document.createElement("span")) });
  const found = shown.get(key);
  const look = `${text} ${color} ${style.rem} ${size}`;
  if (found.look !== look) {
    found.span.textContent = text;
    found.span.style.color = cssColor(color);
    Object.assign(found, { look, width: found.span.offsetWidth, height: found.span.offsetHeight });
  }
  return found;
}

const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/** A label's point on the screen, the side that it wants, and small squares that cover its arrow if it has one. */
function anchor({ pos, away, clear }, lens, width, height) {
  const square = (point, radius) => {
    const { x, y, scale } = lens.place(point);
    const half = Math.max(radius * scale, 2);
    return { x: width / 2 + x - half, y: height / 2 - y - half, width: 2 * half, height: 2 * half };
  };
  const [tip, tail] = [lens.place(pos), lens.place(sum(pos, scaled(away, clear ? -1 : -1e-6 * lens.camera.distance)))];
  const side = tip.x === tail.x && tip.y === tail.y ? -Math.PI / 2 : Math.atan2(tail.y - tip.y, tip.x - tail.x);
  const count = clamp(Math.ceil(Math.hypot(tip.x - tail.x, tip.y - tail.y) / 8), 2, 100);
  const arrow = clear ? along(count, (share) => square(sum(pos, scaled(away, -share)), clear)) : [];
  return { x: width / 2 + tip.x, y: height / 2 - tip.y, gap: clear * tip.scale + 3, side, arrow };
}

function box({ x, y, gap, side }, label, { ring, turn }, width, height) {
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

/** The words in the view's corners. */
const captions = () =>
  [...document.querySelectorAll("#key span, #status > *")].map((span) => ({
    x: span.offsetLeft + span.offsetParent?.offsetLeft,
    y: span.offsetTop + span.offsetParent?.offsetTop,
    width: span.offsetWidth,
    height: span.offsetHeight,
  }));

/** Each label goes as near to its point as it can, inside the view, and clear of the arrows and the other words. */
export function placeLabels(labels, lens, width, height) {
  const inSight = labels
    .map((label) => ({ label, point: anchor(label, lens, width, height) }))
    .filter(({ point }) => Math.abs(point.x / width - 0.5) < 0.55 && Math.abs(point.y / height - 0.5) < 0.55);
  const words = inSight.length ? captions() : [];
  const arrows = inSight.flatMap(({ point }) => point.arrow);
  for (const { label, point } of inSight) {
    const found = entry(label, Math.min(width, height));
    const avoids = (obstacles) => (place) => {
      const candidate = box(point, found, place, width, height);
      return !words.some((other) => overlap(candidate, other)) && !obstacles.some((other) => overlap(candidate, other));
    };
    const near = PLACES.slice(0, 3 * TURNS.length);
    const best = near.find(avoids(arrows)) ?? PLACES.find(avoids(point.arrow)) ?? PLACES[0];
    const stays = found.place && best !== found.place && avoids(arrows)(found.place) && found.waited++ < PATIENCE;
    if (!stays) Object.assign(found, { place: best, waited: 0 });
    const placed = box(point, found, found.place, width, height);
    found.span.style.transform = `translate(${placed.x}px, ${placed.y}px)`;
    words.push(placed);
  }
  for (const [key, { span }] of shown) {
    if (!inSight.some(({ label }) => label.key === key)) {
      span.remove();
      shown.delete(key);
    }
  }
}
