// Judges the control that has the focus: it must be in sight, uncovered, and marked by a whole ring of enough contrast.

(() => {
  const luminance = (color) => {
    const parts = color.match(/[\d.]+/g).map((part) => part / 255);
    const [red, green, blue] = parts.map((x) => (x <= 0.04045 ? x / 12.92 : ((x + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  const contrast = (...colors) => {
    const [dark, light] = colors.map(luminance).sort((a, b) => a - b);
    return (light + 0.05) / (dark + 0.05);
  };
  const lineage = (part) => (part ? [part, ...lineage(part.parentElement)] : []);
  const backgroundOf = (part) =>
    lineage(part)
      .map((one) => getComputedStyle(one).backgroundColor)
      .find((color) => color.startsWith("rgb("));

  /** The element that the ring goes round, and the ring's style. A card and the editor have it on a larger part. */
  function ringOf(control) {
    if (control.closest(".system-card")) return [control.closest(".system-card"), getComputedStyle(control, "::after")];
    const bearer = control.id === "draft" ? control.parentElement : control;
    return [bearer, getComputedStyle(bearer)];
  }

  /** The boxes that clip a part, as rectangles. The last is the window. */
  function clipsOf(part) {
    const around = lineage(part);
    const fixed = around.findIndex((one) => getComputedStyle(one).position === "fixed");
    const boxes = around.slice(1, fixed < 0 ? -2 : fixed + 1).filter((one) => {
      const { overflowY, display, contain } = getComputedStyle(one);
      return display !== "contents" && (overflowY !== "visible" || contain === "strict");
    });
    return [...boxes.map((box) => box.getBoundingClientRect()), new DOMRect(0, 0, innerWidth, innerHeight)];
  }

  function isCovered(control, x, y) {
    const before = control.style.pointerEvents;
    control.style.pointerEvents = "auto";
    const top = document.elementFromPoint(x, y);
    control.style.pointerEvents = before;
    return !(control.closest(".system-card") ?? control).contains(top) && !top?.matches(".handle");
  }

  window.focusName = () => {
    const control = document.activeElement;
    if (control === document.body) return "";
    return control.closest("[data-name]")?.dataset.name ?? (control.id || control.ariaLabel || control.textContent);
  };

  window.focusFaults = () => {
    const control = document.activeElement;
    if (control === document.body) return ["nothing has the focus"];
    const [bearer, ring] = ringOf(control);
    const [width, offset] = [ring.outlineWidth, ring.outlineOffset].map(parseFloat);
    const { left, right, top, bottom, height } = bearer.getBoundingClientRect();
    const faults = [];
    if (!height || lineage(control).some((one) => getComputedStyle(one).opacity === "0")) faults.push("is invisible");
    if (ring.outlineStyle === "none" || width < 2) faults.push("has no ring");
    else if (contrast(ring.outlineColor, backgroundOf(offset < 0 ? bearer : bearer.parentElement)) < 3)
      faults.push("has a faint ring");
    const reach = offset + width - 1; // a pixel of the ring may be lost to rounding
    const clips = clipsOf(bearer);
    const isTall = height > 0.45 * Math.min(...clips.map((clip) => clip.height)) && height > 100; // it need only show
    if (clips.some((clip) => left - reach < clip.left || right + reach > clip.right)) faults.push("is cut at a side");
    const upper = Math.max(top - reach, ...clips.map((clip) => clip.top));
    const lower = Math.min(bottom + reach, ...clips.map((clip) => clip.bottom));
    if (isTall ? lower - upper < 40 : upper > top - reach || lower < bottom + reach) faults.push("is out of sight");
    const ys = isTall ? [upper + 20, (upper + lower) / 2, lower - 20] : [top + 3, bottom - 3];
    if (ys[isTall ? "every" : "some"]((y) => isCovered(control, (left + right) / 2, y))) faults.push("is covered");
    return faults.map((fault) => `${window.focusName()} ${fault}`);
  };
})();
