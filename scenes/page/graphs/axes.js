// Ranges and tick marks for graphs.

/** Round values about `count` to the range, with their labels. */
export function ticks(low, high, count) {
  const rough = (high - low) / Math.max(count, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((multiple) => multiple * power >= rough * 0.999);
  const places = Math.max(-Math.floor(Math.log10(step) + 1e-9), 0);
  const marks = [];
  for (let i = Math.ceil(low / step - 1e-6); i <= high / step + 1e-6; i++) {
    const value = i * step;
    const long = places > 5 || Math.abs(value) >= 1e6;
    const text =
      long && value ? String(Number(value.toPrecision(6)).toExponential()) : value.toFixed(long ? 0 : places);
    marks.push({ value, text: text.replace("e+", "e").replaceAll("-", "−") });
  }
  return { step, marks };
}

/** Ticks that stay two at least, where the count allows only so few that the rounding could leave one. */
export function enoughTicks(low, high, count) {
  const found = ticks(low, high, count);
  return found.marks.length > 1 ? found : enoughTicks(low, high, 1.3 * Math.max(count, 1));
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
  const { step } = ticks(middle - half, middle + half, 16);
  return [Math.floor((middle - half) / step) * step, Math.ceil((middle + half) / step) * step];
}
