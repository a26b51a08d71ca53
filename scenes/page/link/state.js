// What Python has told this page. Nothing here outlives a reload, and nothing needs to.

/** The fields that Python sets with `Document.tell`, such as `camera` and `running`. */
export const state = {};

/** The tables for trails and graphs, by name. Each is {width, values}, row by row, with time in the first column. */
export const feeds = new Map();

export const published = document.body.classList.contains("published");
export const inNotebook = document.body.classList.contains("notebook");
export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export const element = (id) => document.getElementById(id);

/** Make an element with these properties. */
export const create = (tag, properties = {}) => Object.assign(document.createElement(tag), properties);

/** The result of `act()`, or null if the browser refuses it, as it may refuse storage or a language's tag. */
export function unlessRefused(act) {
  try {
    return act();
  } catch {
    return null;
  }
}

/**
 * Add rows to a table. They replace any from the time `after` on, and rows before the time `start` are dropped. A
 * negative `after` replaces the whole table.
 */
export function extendFeed(name, width, base64, after, start) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const fresh = new Float64Array(bytes.buffer);
  const old = after < 0 ? new Float64Array() : feeds.get(name).values;
  let first = 0;
  let end = old.length;
  while (end > 0 && old[end - width] >= after) end -= width;
  while (first < end && old[first] < start) first += width;
  const values = new Float64Array(end - first + fresh.length);
  values.set(old.subarray(first, end));
  values.set(fresh, end - first);
  feeds.set(name, { width, values });
}

/** The theme's colours and font, for what is drawn on canvases. */
export const style = {};

/** Fill `style` from the style sheet. Call this whenever the theme or the size of the text may have changed. */
export function readStyle() {
  const css = getComputedStyle(document.documentElement);
  for (const name of ["view", "panel", "grid", "edge", "muted", "text", "floor", "shadow"]) {
    style[name] = css.getPropertyValue(`--${name}`).trim();
  }
  style.rem = parseFloat(css.fontSize);
  style.family = css.fontFamily;
}

/** Convert a colour whose parts run from 0 to 1. */
export const cssColor = ([red, green, blue]) => `rgb(${[red, green, blue].map((x) => Math.round(255 * x))})`;
