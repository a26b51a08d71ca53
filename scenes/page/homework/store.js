// Keeps a student's answers in the browser's local storage. In a course site, `site_store.js` takes its place.
//
// Answers come and go as packed hand-ins, which only Python can read.

const WORK = "precess answers "; // followed by a sheet's edition and a student's key
const STUDENT = "precess student "; // followed by a sheet's edition

let seen = {}; // the stored answers that Python knows of, by key
let told = {}; // the answers that Python gave last, by key
let student = ""; // the edition and the name that were stored last
let onChange = () => {};

/** The entries of a storage whose keys have this prefix, without it. There are none if storage is refused. */
function entries(storage, prefix) {
  try {
    const own = Object.entries(window[storage]).filter(([key]) => key.startsWith(prefix));
    return Object.fromEntries(own.map(([key, value]) => [key.slice(prefix.length), value]));
  } catch {
    return {};
  }
}

/** Store a text, or remove the entry if the text is empty. Returns whether the browser allowed that. */
function write(storage, key, text) {
  try {
    if (text) window[storage].setItem(key, text);
    else window[storage].removeItem(key);
    return true;
  } catch {
    return false;
  }
}

/**
 * The state with which the page opens. Every field may be left out.
 *
 * - `works`: packed hand-ins, for any sheets and any students.
 * - `students`: who was answering each edition last. A tab that is reloaded keeps its own student.
 * - `fixedName`: a name that the student cannot change.
 * - `mayStartAfresh`: false if a practice sheet may be tried only once.
 */
export function openingState() {
  seen = entries("localStorage", WORK);
  const students = { ...entries("localStorage", STUDENT), ...entries("sessionStorage", STUDENT) };
  return { works: Object.values(seen), students };
}

/** Report what other tabs have stored since this one last looked, and return the keys that they changed. */
function lookForChanges() {
  const now = entries("localStorage", WORK);
  const changed = Object.keys(now).filter((key) => now[key] !== seen[key]);
  for (const key of changed) {
    onChange(seen[key] ?? "", now[key]);
    seen[key] = now[key];
  }
  return changed;
}

/** Have `listener(before, after)` called with both packed versions whenever another tab changes some answers. */
export function watch(listener) {
  onChange = listener;
  for (const type of ["storage", "focus", "pageshow"]) addEventListener(type, lookForChanges);
}

/**
 * Store the latest state, and return whether it is safely kept.
 *
 * - `works`: each packed hand-in that has changed since the page was opened, by its key.
 * - `present`: null unless a sheet is being answered, or else `{edition, student, packed, answered}`. The last is
 *   the number of questions that have an answer.
 */
export function store({ works, present }) {
  const changedElsewhere = lookForChanges(); // Python merges those, and then gives the result
  let isKept = write("localStorage", `${STUDENT}probe`, "1") && write("localStorage", `${STUDENT}probe`, "");
  told = Object.fromEntries(Object.entries(told).filter(([key]) => key in works));
  for (const [key, packed] of Object.entries(works)) {
    if (packed === told[key]) continue;
    if (changedElsewhere.includes(key)) told[key] = packed;
    else if (write("localStorage", WORK + key, packed)) seen[key] = told[key] = packed;
    else isKept = false;
  }
  if (present?.student && student !== `${present.edition} ${present.student}`) {
    student = `${present.edition} ${present.student}`;
    for (const storage of ["localStorage", "sessionStorage"])
      write(storage, STUDENT + present.edition, present.student);
  }
  return isKept;
}
