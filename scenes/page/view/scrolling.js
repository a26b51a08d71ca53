// Scrolls to an element. The browser's own `scrollIntoView` would also scroll a site that has this page in a frame.

import { element } from "../link/state.js";

// These parts may stay in place while the rest scrolls.
const FLOATING = "main, #graphs, #transport, .fit-bar, #gallery-head, #description-head, #message, #recording";
const RING = 6; // pixels that the ring of the focus needs around its control

/** A CSS length in pixels. A percentage is taken of `whole`. */
const pixels = (length, whole) => (parseFloat(length) || 0) * (length.endsWith("%") ? whole / 100 : 1);

/** The boxes around an element that can scroll, from the innermost to the page itself. */
function scrollersAround(target) {
  const boxes = [];
  for (let box = target.parentElement; box && box !== document.body; box = box.parentElement) {
    if (/auto|scroll/.test(getComputedStyle(box).overflowY)) boxes.push(box);
  }
  return [...boxes, document.scrollingElement];
}

/** The upper and lower edges of what a box shows, inside its scroll padding. */
function visibleEdges(box) {
  const { scrollPaddingTop, scrollPaddingBottom } = getComputedStyle(box);
  const top = box === document.scrollingElement ? 0 : box.getBoundingClientRect().top + box.clientTop;
  const height = box.clientHeight;
  return [top + pixels(scrollPaddingTop, height), top + height - pixels(scrollPaddingBottom, height)];
}

/** Scroll as little as will show the element. With `toTop`, it goes to the top of the box that holds it. */
export function reveal(target, { toTop = false } = {}) {
  if (!target?.getClientRects().length) return;
  const margin = parseFloat(getComputedStyle(target).scrollMarginTop) || 0;
  for (const box of scrollersAround(target)) {
    const [upper, lower] = visibleEdges(box);
    const { top, bottom } = target.getBoundingClientRect();
    const [toShowTop, toShowBottom] = [top - margin - upper, bottom + margin - lower];
    box.scrollTop += toTop ? toShowTop : Math.min(toShowTop, Math.max(toShowBottom, 0));
  }
}

const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom + RING && b.top < a.bottom + RING;

/** Scroll a control that has the focus into sight, and out from under any part that stays in place over it. */
export function revealControl(control) {
  const target = control.closest(".system-card, .checkbox, .radio") ?? control;
  const isFloating = (part) => /sticky|fixed/.test(getComputedStyle(part).position);
  const floating = [...(control.closest("dialog") ?? document).querySelectorAll(FLOATING)].filter(isFloating);
  const staysInPlace = floating.some((part) => part.contains(control) && part.getBoundingClientRect().top <= RING);
  const isTall = target.offsetHeight > innerHeight / 2; // its top may be far from the caret or the line being read
  if (!staysInPlace && (!isTall || target.getBoundingClientRect().top > innerHeight / 2)) reveal(target);
  const message = element("message");
  if (!message.contains(control)) message.classList.remove("raised");
  for (const part of isTall ? [] : floating.filter((one) => !one.contains(control))) {
    const [cover, own] = [part.getBoundingClientRect(), target.getBoundingClientRect()];
    const [box] = scrollersAround(part);
    if (!overlap(cover, own) || !box.contains(control)) continue;
    const [upper, lower] = visibleEdges(box);
    const isAbove = cover.top - upper < lower - cover.bottom;
    box.scrollTop += isAbove ? own.top - cover.bottom - RING : own.bottom - cover.top + RING;
  }
  if (message.hidden || message.contains(control)) return;
  message.classList.toggle(
    "raised",
    !isTall && overlap(message.getBoundingClientRect(), target.getBoundingClientRect()),
  );
}
