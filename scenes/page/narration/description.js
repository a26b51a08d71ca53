// The dialog that has the scene and its graphs in words, tables and tones. `display/narration/` writes its contents.

import { create, element } from "../link/state.js";
import { tr } from "../link/translation.js";
import { playCurve } from "./sound.js";

let playing = null; // the tone that is being played, as {button, stop}

const text = (tag, textContent, properties = {}) => create(tag, { textContent, ...properties });

function holding(tag, children, properties = {}) {
  const parent = create(tag, properties);
  parent.append(...children);
  return parent;
}

export function stopTone() {
  playing?.stop();
  if (playing) playing.button.ariaPressed = false;
  playing = null;
}

function toneButton(tone) {
  const button = text("button", tr("Listen: {name}", { name: tone.name }), { ariaPressed: false });
  button.onclick = () => {
    const wasPlaying = playing?.button === button;
    stopTone();
    if (wasPlaying) return;
    const own = { button, stop: playCurve(tone, () => playing === own && stopTone()) };
    playing = own;
    button.ariaPressed = true;
  };
  return button;
}

/** A table that is folded away, so that nobody has to listen through it to reach the next graph. */
function foldedTable({ caption, headings, rows }) {
  const headingCells = headings.map((heading) => text("th", heading, { scope: "col" }));
  const lines = rows.map(([first, ...others]) =>
    holding("tr", [text("th", first, { scope: "row" }), ...others.map((value) => text("td", value))]),
  );
  const parts = [holding("thead", [holding("tr", headingCells)]), holding("tbody", lines)];
  const summary = text("summary", tr("Table: {caption}", { caption }));
  return holding("details", [summary, holding("table", parts, { ariaLabel: caption })]);
}

const section = (heading, paragraphs, ...more) =>
  holding("section", [text("h2", heading), ...paragraphs.map((paragraph) => text("p", paragraph)), ...more]);

function graphSection({ title, summary, tables, tones }) {
  const buttons = holding("div", tones.map(toneButton), { className: "tones" });
  return section(tr("Graph: {title}", { title }), summary, buttons, ...tables.map(foldedTable));
}

/** Fill the dialog and open it. The focus goes to its title, from which a screen reader reads on. */
export function showDescription({ title, picture, motion, graphs }) {
  stopTone();
  element("description-title").textContent = title;
  element("description-text").replaceChildren(
    section(tr("The picture"), picture),
    section(tr("The motion"), motion),
    ...graphs.map(graphSection),
  );
  if (!element("description").open) element("description").showModal();
  element("description-title").focus();
}
