// The only script that uses the private names of VPython's browser library. `adapter.py` is its counterpart.
//
// The library still makes every object and widget, and renders the solids. We take over its clock, its camera, its
// lighting and its curves, which it would draw one segment at a time.

import { MESHES } from "./meshes.js";
import { SOLID_FRAGMENT, SOLID_VERTEX } from "./shaders.js";
import { element } from "../link/state.js";

window.__context = { glowscript_container: $("#glowscript") };
window.__GSlang = "vpython";
window.__adjustupaxis = false; // Python sends both axis and up
shaders.render_vertex = SOLID_VERTEX;
shaders.opaque_render_fragment = SOLID_FRAGMENT;
curve.prototype.__update = label.prototype.__update = graph.prototype.__update = () => {};

// The library calls this to find where a widget goes. Python gives the id of the element that is to hold it.
window.fix_location = ({ location, ...options }) => ({ ...options, slot: location, pos: $(element(location)) });

// Buttons and menus each add a blank text to the canvas's caption, which we do not show.
const clearCaption = () => stage.__caption_anchor.empty();

// Python sets `part` to [key, kind] on each object. For a solid, that also chooses our mesh of that kind.
for (const kind of [sphere, cylinder, cone]) {
  Object.defineProperty(kind.prototype, "part", {
    get() {
      return this.__part;
    },
    set(part) {
      this.__part = part;
      this.__model = stage.__renderer.models[`ours ${part[1]}`];
    },
  });
}

let stage = null; // the one canvas, which outlasts connections
let renderSolids = null;
const kinds = new Map(); // the objects of each kind, so that a frame need not search past every widget

function allOf(kind) {
  if (!kinds.has(kind)) {
    const found = glowObjs.filter((thing) => thing instanceof kind);
    kinds.set(kind, found);
  }
  return kinds.get(kind);
}

/** Make the canvas. Returns its element and WebGL context, or throws if the browser has no WebGL 2. */
export function createCanvas() {
  stage = canvas({ autoscale: false, resizable: false, userzoom: false, userspin: false, userpan: false });
  stage.__handleEvents = stage.camera.__activate = () => {};
  const gl = stage.__canvas_element.getContext("webgl2");
  gl.clearColor = () => {}; // the canvas stays clear, since the scenery is under it
  // The library would start a timer that renders sixty times a second for ever, even when nothing has changed.
  const { setTimeout } = window;
  window.setTimeout = () => {};
  try {
    stage.__activate();
  } finally {
    window.setTimeout = setTimeout;
  }
  const renderer = stage.__renderer;
  renderSolids = renderer.render;
  for (const [name, { arrays }] of Object.entries(MESHES))
    if (arrays) renderer.add_model({ ...arrays, __mesh_id: `ours ${name}` }, false);
  return { surface: stage.__canvas_element, gl };
}

/** Forget the objects of a connection that has ended. */
export function clearObjects() {
  for (const thing of glowObjs) {
    if (thing?.part) thing.visible = false;
    if (thing instanceof graph) thing.container.remove();
  }
  stage.__overlay_objects.objects.length = 0;
  glowObjs.length = 0;
  glowObjs[0] = stage;
  kinds.clear();
}

/** Have the library make the changes that Python has encoded. Those for its canvas and lights are left out. */
export function applyChanges(changes) {
  changes.cmds &&= changes.cmds.filter(({ cmd, lights }) => cmd !== "canvas" && cmd !== "distant_light" && !lights);
  if (changes.cmds?.length) kinds.clear(); // only these make objects
  handler(decode(changes));
  stage.__overlay_objects.objects.length = 0; // labels.js places them
  if (changes.cmds?.length) clearCaption();
}

/** Call `listener(index, kind, widget)` whenever the user changes a widget. */
export function onWidget(listener) {
  window.control_handler = (widget) => listener(widget.idx, widget.objName, widget);
}

/** The widget that this element holds. */
export const widgetIn = (slot) => glowObjs.find((thing) => thing?.objName && thing.slot === slot.id);

const triple = (v) => [v.x, v.y, v.z];
const visible = (kind) => allOf(kind).filter((thing) => thing.visible);

// The next three functions describe the visible objects as plain data, for the scripts that draw them.

export const labels = () =>
  visible(label).map((l) => ({
    key: l.part[0],
    pos: triple(l.pos),
    text: l.text,
    color: triple(l.color),
    away: l.away,
    clear: l.clear,
  }));

export const curves = () =>
  visible(curve).map((c) => ({
    key: c.part[0],
    kind: c.part[1],
    origin: triple(c.origin),
    axis: triple(c.axis),
    up: triple(c.up),
    scale: c.size.y,
    radius: c.radius,
    sweep: c.sweep,
    swept: c.swept,
    dashes: c.dashes,
    thin: c.thin,
    marker: c.marker,
    shift: c.away,
    bare: c.bare,
    color: triple(c.color),
  }));

export const solids = () =>
  [sphere, cylinder, cone, box].flatMap(visible).map((s) => ({
    kind: s.part[1],
    pos: triple(s.pos),
    axis: triple(s.axis),
    up: triple(s.up),
    size: triple(s.size),
    isCentred: s instanceof sphere || s instanceof box, // or else `pos` is the middle of one end
  }));

/** A pane's graph: the element that it draws in, and its curves that are in use. */
export function paneGraph(number) {
  const found = allOf(graph).find((thing) => thing.pane === number);
  if (!found?.layout) return null;
  const series = found.graph_series.filter((s) => s.source).map((s) => ({ ...s.source, color: triple(s.color) }));
  return { container: found.container, layout: found.layout, series };
}

/** Render the solids, `width` by `height` pixels, for a camera from `framing.js`. */
export function render(camera, width, height) {
  const surface = stage.__canvas_element;
  if (surface.width !== width || surface.height !== height) Object.assign(surface, { width, height });
  // A new size would make the library reallocate ten textures, which only transparent objects need.
  stage.__width = stage.__last_width = width;
  stage.__height = stage.__last_height = height;
  stage.__center = vec(...camera.target);
  stage.__axis = vec(...camera.back).multiply(-1);
  stage.__fov = 2 * Math.atan(camera.slope);
  stage.__range = camera.distance * camera.slope * Math.min(camera.aspect, 1);
  renderSolids(0);
}
