// Ranges and tick marks for graphs.

import { numeral } from "../link/translation.js";

const ROUND = [1, 2, 5];
const FAIRLY_ROUND = [1, 1.5, 2, 2.5, 3, 4, 5, 6, 8];

/** Steps that are these multiples of powers of ten, from a hundredth of the span upward. */
function steps(span, multiples) {
  const least = Math.floor(Math.log10(span)) - 2;
  return [0, 1, 2].flatMap((more) => multiples.map((multiple) => multiple * 10 ** (least + more)));
}

/** The value and the label of each tick in a range. */
export function marksAt([low, high], step) {
  const [digits, power] = step.toExponential(1).split("e");
  const places = Math.max(-Number(power) + (digits.endsWith("0") ? 0 : 1), 0);
  const marks = [];
  for (let i = Math.ceil(low / step - 1e-6); i <= high / step + 1e-6; i++) {
    const value = i * step;
    const long = places > 5 || Math.abs(value) >= 1e6;
    const text =
      long && value ? String(Number(value.toPrecision(6)).toExponential()) : value.toFixed(long ? 0 : places);
    marks.push({ value, text: numeral(text).replace("e+", "e").replaceAll("-", "−") });
  }
  return marks;
}

/**
 * Choose the step between the ticks on an axis of `length` pixels, and say whether their labels are clear of each other.
 * The step gives at least three ticks. If possible it is a round number, and at least `roomy` pixels long.
 * `needs` gives the pixels that a label takes. A `sliding` range gets a step that gives three ticks wherever it slides.
 */
export function ticks([low, high], length, roomy, needs, sliding = false) {
  const span = high - low;
  const count = (step) => (sliding ? span / step : Math.floor(high / step) - Math.ceil(low / step) + 1);
  const enough = (multiples) => steps(span, multiples).filter((step) => count(step) > 2.999);
  const gap = (step) => (length * step) / span;
  const legible = (step) => marksAt([low, high], step).every(({ text }) => needs(text) <= gap(step));
  const round = enough(ROUND);
  const choices = [...round.filter((step) => gap(step) >= roomy), round.at(-1), enough(FAIRLY_ROUND).at(-1)];
  const step = choices.find(legible);
  return { step: step ?? choices.at(-1), legible: Boolean(step) };
}

/** A range that holds the data. It moves in steps, so the axes stand still, and rounding noise is drawn flat. */
export function range(low, high) {
  if (!(low <= high)) return [-1, 1];
  const middle = (low + high) / 2;
  if (high - low < Math.max(1e-7 * Math.abs(middle), 1e-9)) {
    const reach = Math.abs(middle) > 1e-9 ? Math.abs(middle) : 1;
    return range(middle - 0.9 * reach, middle + 0.9 * reach);
  }
  const half = 0.53 * Math.max(high - low, 4e-4 * Math.abs(middle));
  const step = steps(2 * half, ROUND).find((size) => size >= half / 8);
  return [Math.floor((middle - half) / step) * step, Math.ceil((middle + half) / step) * step];
}
