// Keeps a student's answers in a SCORM 1.2 course site, and reports them to it. It has the exports of `store.js`.
//
// The device has a copy under the student's id, for texts that the site has no room for, and in case it fails to save.

import { element, state } from "../link/state.js";
import { showText, tr } from "../link/translation.js";
import { connectToSite, timeOfDay } from "./scorm.js";

const SAVE_EVERY_MS = 2000; // each commit is a request to the site, so there is not one for each key
const RETRY_MS = 10_000;
const FINISHED = ["completed", "passed", "failed"];
const NOTICE_PLACES = ["site-notice", "hand-in-site-notice", "naming-site-notice"]; // a dialog covers the first
const NOTICES = {
  missing: () => tr("No course site was found, so nothing is reported to it. Save your answers with “Hand in”."),
  refused: () =>
    tr("The course site did not answer, so nothing is reported to it. Close this page, and open it from the site."),
  review: () => tr("This is a review. Your answers cannot be changed."),
  browse: () => tr("This is a preview. The course site does not keep your answers."),
  unsaved: () =>
    tr("The course site has not saved your latest answers. This device has them, and the page keeps trying."),
  lost: () => tr("Neither the course site nor this browser has saved your latest answers. Save them with “Hand in”."),
};

let session = null;
let opened = null; // what the site knew when the page opened
let deviceKey = "";
let latest = null; // the last report from Python, with the whole of the packed answers
let saved = ""; // as JSON, the last report that the site has saved
let timer = null;
let isRefused = false; // the last attempt to save has failed
let hasAnyAnswers = false; // the site has saved some version of them
let isLeaving = false;
let isOnDevice = true;
const interactions = new Map(); // for each id that this visit has reported: its index, and its fields as JSON

function say(notice) {
  for (const id of NOTICE_PLACES) showText(element(id), NOTICES[notice]);
}

function readDevice() {
  try {
    return JSON.parse(localStorage[deviceKey]) ?? {};
  } catch {
    return {};
  }
}

function writeDevice() {
  if (latest.suspendData === null) return;
  try {
    localStorage[deviceKey] = JSON.stringify({ packed: latest.packed, wasRefused: !hasAnyAnswers });
    isOnDevice = true;
  } catch {
    isOnDevice = false;
  }
}

/** Interactions cannot be read back, so a visit adds its own. A site that has kept none is given all of them again. */
function reportInteractions() {
  if (opened.interactionCount === null) return;
  for (const { fields, isNew } of latest.interactions) {
    const before = interactions.get(fields.id);
    if (before ? before.text === JSON.stringify(fields) : !isNew && opened.interactionCount > 0) continue;
    const index = before?.index ?? opened.interactionCount + interactions.size;
    const entries = Object.entries({ ...fields, time: timeOfDay() });
    const taken = entries.map(([name, value]) => session.set(`cmi.interactions.${index}.${name}`, value));
    if (taken[0]) interactions.set(fields.id, { index, text: taken.every(Boolean) ? JSON.stringify(fields) : "" });
  }
}

/** Give the site the latest report, and return whether it took all that matters. Many elements are optional. */
function report() {
  const needed = { "cmi.core.exit": "suspend", "cmi.core.lesson_location": latest.location };
  if (latest.suspendData !== null) needed["cmi.suspend_data"] = latest.suspendData;
  if (opened.hasCredit && latest.score !== null) {
    if (opened.scoreParts.includes("min")) session.set("cmi.core.score.min", "0");
    if (opened.scoreParts.includes("max")) session.set("cmi.core.score.max", "100");
    needed["cmi.core.score.raw"] = latest.score;
  }
  if (opened.hasCredit && latest.isComplete && !FINISHED.includes(opened.status)) {
    needed["cmi.core.lesson_status"] = "completed";
  }
  reportInteractions();
  return Object.entries(needed)
    .map(([name, value]) => session.set(name, value))
    .every(Boolean);
}

function save() {
  clearTimeout(timer);
  timer = null;
  if (!latest || JSON.stringify(latest) === saved) return;
  const isTaken = report();
  isRefused = !session.commit() || !isTaken;
  if (!isRefused) saved = JSON.stringify(latest);
  hasAnyAnswers ||= !isRefused && latest.suspendData !== null;
  writeDevice();
  say(isRefused && (isOnDevice ? "unsaved" : "lost"));
  timer = setTimeout(save, isRefused ? RETRY_MS : SAVE_EVERY_MS);
}

/** A browser forbids the request that a commit makes while a page is closing. The site saves these when it finishes. */
function prepareToLeave() {
  isLeaving = true;
  if (opened.mode !== "normal") return;
  if (latest) report();
  session.reportTime();
}

function finish() {
  clearTimeout(timer);
  prepareToLeave();
  if (session.finish() && latest?.suspendData && !isRefused) {
    hasAnyAnswers = true;
    writeDevice();
  }
}

/** Begin the session, and return whether there is one. This comes before Python has started, which takes seconds. */
export function openSite() {
  const found = connectToSite();
  session = found.session;
  say(found.problem);
  if (!session) return false;
  const parts = session.get("cmi.core._children");
  const mode = parts.includes("lesson_mode") ? session.get("cmi.core.lesson_mode") : "";
  const count = session.get("cmi.interactions._count");
  opened = {
    id: session.get("cmi.core.student_id"),
    name: session.get("cmi.core.student_name"),
    mode: mode === "review" || mode === "browse" ? mode : "normal",
    hasCredit: session.get("cmi.core.credit") !== "no-credit",
    status: session.get("cmi.core.lesson_status"),
    location: session.get("cmi.core.lesson_location"),
    suspendData: session.get("cmi.suspend_data"),
    scoreParts: session.get("cmi.core.score._children"),
    interactionCount: /^\d+$/.test(count) ? Number(count) : null,
  };
  deviceKey = `precess site ${JSON.stringify([location.pathname, opened.id || opened.name])}`;
  document.body.classList.add("in-site");
  say(opened.mode);
  if (opened.mode === "normal") {
    // A student who leaves while Python is starting must be neither marked as complete nor given a new attempt.
    session.set("cmi.core.exit", "suspend");
    if (!FINISHED.includes(opened.status)) session.set("cmi.core.lesson_status", "incomplete");
  }
  hasAnyAnswers = opened.suspendData !== "";
  // A phone may end a page that is out of sight without any warning.
  document.addEventListener("visibilitychange", () => document.hidden && !isLeaving && save());
  addEventListener("beforeunload", prepareToLeave);
  addEventListener("pagehide", finish);
  return true;
}

/**
 * The state with which the page opens. Its `site` has the student's `id` and `name`, the `mode`, the `location` and the
 * `suspendData`. `onDevice` is this student's packed copy, and `wasRefused` says that the site saved none of it.
 */
export function openingState() {
  const { id, name, mode, location, suspendData } = opened;
  const { packed = "", wasRefused = false } = id || name ? readDevice() : {};
  return { site: { id, name, mode, location, suspendData, onDevice: String(packed), wasRefused } };
}

/**
 * Store the latest state, and return whether it is safely kept. Python puts what is for the site in `state.siteReport`:
 *
 * - `suspendData`: the packed answers, or null if there are none yet. `isShortened` says that some are cut to fit.
 * - `location`, `isComplete` and `score`, which is a percentage or null.
 * - `interactions`: the `fields` of each, and whether it `isNew` since the page was opened.
 */
export function store() {
  if (opened.mode !== "normal" || !state.siteReport) return true;
  latest = { ...state.siteReport, packed: state.homework.present?.packed };
  isLeaving = false; // the student has stayed after all
  writeDevice();
  if (!timer) save();
  return isOnDevice || !(isRefused || latest.isShortened);
}

/** A site gives each student one window, so there are no other tabs to follow. */
export function watch() {}
