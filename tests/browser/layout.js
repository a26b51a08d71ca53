// Measures what a class could not read. It runs before the page's own scripts.

// Each graph's words, as last written on its canvas.
const { fillText, fillRect } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.fillRect = function (x, y, ...size) {
  if (!x && !y) this.canvas.words = [];
  fillRect.call(this, x, y, ...size);
};
CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
  const size = this.measureText(text);
  const [left, right] = [x - size.actualBoundingBoxLeft, x + size.actualBoundingBoxRight];
  const [top, bottom] = [y - size.actualBoundingBoxAscent, y + size.actualBoundingBoxDescent];
  this.canvas.words?.push({ text, left, right, top, bottom, align: this.textAlign, em: parseFloat(this.font) });
  fillText.call(this, text, x, y);
};

const SCROLLERS = "#formulas, #panels, #notes, #sheet, #editor-values, #derived, #step-list, #missing, dialog";
const UNDRAWN = ".unseen, #narration:not(:focus-within), #skip:not(:focus)"; // for a screen reader or the keyboard
const all = (selector, within = document) =>
  [...within.querySelectorAll(selector)].filter(
    (e) => e.checkVisibility({ visibilityProperty: true }) && !e.closest(UNDRAWN),
  );
const meet = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
const spans = (a, b) => b.left > a.left - 2 && b.right < a.right + 2;
const holds = (a, b) => spans(a, b) && b.top > a.top - 2 && b.bottom < a.bottom + 2;
const overprinted = (words) =>
  words.flatMap((a, i) =>
    words.slice(i + 1).flatMap((b) => (a.layer === b.layer && meet(a, b) ? [`${a.text} over ${b.text}`] : [])),
  );

/** The lines of text in an element, without their leading. */
function lines(element) {
  return [...element.childNodes]
    .filter((node) => node.nodeType === Node.TEXT_NODE && node.data.trim())
    .flatMap((node) => {
      const range = new Range();
      range.selectNode(node);
      return [...range.getClientRects()].map(({ left, right, top, bottom, height }) => ({
        ...{ left, right, top: top + 0.15 * height, bottom: bottom - 0.15 * height },
        text: node.data,
      }));
    });
}

function menuIsCut(menu) {
  const [css, context] = [getComputedStyle(menu), document.createElement("canvas").getContext("2d")];
  context.font = `${css.fontWeight} ${css.fontSize} ${css.fontFamily}`;
  const room = menu.clientWidth - parseFloat(css.paddingLeft) - parseFloat(css.paddingRight);
  const height = menu.clientHeight - parseFloat(css.paddingTop) - parseFloat(css.paddingBottom);
  const rows = Math.max(Math.floor(height / parseFloat(css.fontSize) / 1.1), 1);
  return (
    context.measureText(menu.selectedOptions[0].text).width > (css.whiteSpace === "normal" ? rows : 1) * room + 1.5
  );
}

function pageFaults() {
  const [faults, words, root] = [[], [], document.documentElement];
  const isColumn = getComputedStyle(document.body).display === "flex"; // as on a phone
  if ((root.scrollHeight > innerHeight && !isColumn) || root.scrollWidth > innerWidth) faults.push("the page scrolls");
  const front = document.querySelector("dialog[open]") ?? document.body;
  for (const box of all("#panels, #formulas, #numbers, #lesson-text, .formula, dialog")) {
    if (box.scrollWidth > box.clientWidth + 1) faults.push(`${box.id || box.textContent} is too wide`);
  }
  for (const field of all("select, input[type=text]")) {
    if (field.options ? menuIsCut(field) : field.scrollWidth > field.clientWidth + 1)
      faults.push(`cut: ${field.value}`);
  }
  for (const element of all(":not(option, .reserve *)", front)) {
    const own = lines(element);
    if (own.length && parseFloat(getComputedStyle(element).fontSize) < 16) faults.push(`small: ${own[0].text}`);
    if (element.closest("math")) continue;
    const box = element.closest(`${SCROLLERS}, #numbers, #view, #lesson-text, figure, body`);
    const scrolls = box.matches(`${SCROLLERS}, [data-overflows]`); // each shows that it does
    const frame = element.closest("button, kbd, figure, #lesson, #teaching, #playback, #stopwatch, #tabs, #message");
    // The rest scrolls under a bar that stays in sight.
    const bar = element.closest("#transport, .fit-bar");
    const layer = bar && getComputedStyle(bar).position !== "static" ? bar : null;
    for (const line of own) {
      if (frame?.checkVisibility() && !spans(frame.getBoundingClientRect(), line)) faults.push(`spills: ${line.text}`);
      if (holds(box.getBoundingClientRect(), line)) words.push({ ...line, layer });
      else if (!scrolls) faults.push(`dropped: ${line.text}`);
    }
  }
  return [...faults, ...overprinted(words)];
}

function graphFaults() {
  return all(".pane:has(.obstacle:empty)").flatMap((pane) => {
    if (!pane.querySelector("canvas")) return [`empty: ${pane.id}`];
    const { words, width, height } = pane.querySelector("canvas");
    const [, ...ticks] = words; // the title comes first
    const counts = Object.values(Object.groupBy(ticks, ({ align }) => align)).map(({ length }) => length);
    const edges = { left: 0, top: 0, right: width / devicePixelRatio, bottom: height / devicePixelRatio };
    return [
      ...(counts.length > 1 && Math.min(...counts) >= 3 ? [] : [`ticks: ${counts}`]),
      ...words.filter((word) => word.em < 16 || !holds(edges, word)).map(({ text }) => `graph: ${text}`),
      ...overprinted(words),
    ];
  });
}

/** A label must not lie on its own arrow. */
function labelFaults() {
  const view = document.getElementById("view").getBoundingClientRect();
  const arrows = glowObjs.filter((thing) => thing instanceof label && thing.visible && thing.clear);
  return arrows.flatMap(({ text, pos, away }) => {
    const box = all("#labels span")
      .find((span) => span.textContent === text)
      ?.getBoundingClientRect();
    const covered = [0, 0.1, 0.2, 0.4, 0.6, 0.8, 1].some((share) => {
      const point = [pos.x, pos.y, pos.z].map((part, i) => part - share * away[i]);
      const [across, up] = window.app.project(window.app.viewport.camera, point);
      const [x, y] = [view.left + (view.width * (1 + across)) / 2, view.top + (view.height * (1 - up)) / 2];
      return box && meet(box, { left: x - 1, right: x + 1, top: y - 1, bottom: y + 1 });
    });
    return box && !covered ? [] : [`label: ${text}`];
  });
}

/** The words that had too little room, and run over two lines. */
window.brokenWords = () =>
  all("body *:not(option, pre *, .reserve *)").flatMap((element) => {
    const nodes = [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE);
    return nodes.flatMap((node) =>
      [...node.data.matchAll(/\p{Letter}{2,}/gu)].flatMap(({ index, 0: word }) => {
        const range = new Range();
        range.setStart(node, index);
        range.setEnd(node, index + word.length);
        return range.getClientRects().length > 1 ? [`broken: ${word}`] : [];
      }),
    );
  });

window.layoutFaults = () => [...pageFaults(), ...graphFaults(), ...labelFaults()];
