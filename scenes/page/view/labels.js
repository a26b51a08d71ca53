// Places VPython's labels over the view as HTML, which is sharp at any pixel ratio and cheap to move.

import { project } from "./framing.js";
import { cssColor, element, style } from "../link/state.js";
import { clamp, dot } from "./vectors.js";

const shown = new Map(); // by key: {span, look, width, height}

function entry({ key, text, color }) {
  if (!shown.has(key)) shown.set(key, { span: element("labels").appendChild(document.createElement("span")) });
  const found = shown.get(key);
  const look = `${text} ${color} ${style.rem}`;
  if (found.look !== look) {
    found.span.textContent = text;
    found.span.style.color = cssColor(color);
    Object.assign(found, { look, width: found.span.offsetWidth, height: found.span.offsetHeight });
  }
  return found;
}

const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/** Each label goes beside its point, inside the view, and moves aside for those placed before it. */
export function placeLabels(labels, camera, width, height) {
  const placed = [];
  for (const label of labels) {
    const [right, up] = project(camera, label.pos);
    if (Math.abs(right) > 1.1 || Math.abs(up) > 1.1) continue; // zoomed out of sight
    const found = entry(label);
    const [dx, dy] = [dot(label.away, camera.right), -dot(label.away, camera.up)];
    const longer = Math.max(Math.abs(dx), Math.abs(dy));
    const [across, down] = longer ? [dx / longer, dy / longer] : [0, -1];
    const x = clamp(((1 + right) * width + (1.05 * across - 1) * found.width) / 2, 0, width - found.width);
    const y = ((1 - up) * height + (1.15 * down - 1) * found.height) / 2;
    const places = [0, 1, -1, 2, -2, 3].map((rows) => ({
      ...found,
      x,
      y: clamp(y + (down > 0 ? rows : -rows) * 1.01 * found.height, 0, height - found.height),
    }));
    const place = places.find((candidate) => !placed.some((other) => overlap(candidate, other))) ?? places[0];
    found.span.style.transform = `translate(${Math.round(place.x)}px, ${Math.round(place.y)}px)`;
    placed.push(place);
  }
  for (const [key, { span }] of shown) {
    if (!placed.some((place) => place.span === span)) {
      span.remove();
      shown.delete(key);
    }
  }
}
