// The run-time interface of a SCORM 1.2 course site: finding it, and one session with it.

const MOST_PARENTS = 50;
const MOST_HOURS = 9999; // a time span has at most four digits of them

/** The `API` object of this window or of the nearest around it that has one. */
function apiAbove(start) {
  let place = start;
  for (let level = 0; place && level < MOST_PARENTS; level++) {
    try {
      if (place.API?.LMSInitialize) return place.API;
    } catch {
      // This window is another site's, but one further out may be ours again.
    }
    place = place.parent === place ? null : place.parent;
  }
  return null;
}

const findApi = () => apiAbove(window) ?? apiAbove(window.opener) ?? apiAbove(window.top.opener);

const twoDigits = (number) => String(Math.floor(number)).padStart(2, "0");

/** A number of seconds as HH:MM:SS. */
function timeSpan(seconds) {
  return [Math.min(seconds / 3600, MOST_HOURS), (seconds / 60) % 60, seconds % 60].map(twoDigits).join(":");
}

export function timeOfDay() {
  const now = new Date();
  return [now.getHours(), now.getMinutes(), now.getSeconds()].map(twoDigits).join(":");
}

class Session {
  #api;
  #started = performance.now();
  #accepted = new Map(); // the value that the site took last, by element
  #isOver = false;

  constructor(api) {
    this.#api = api;
  }

  /** The site's answer as text. It is empty if the call fails, as it does once the site's own window has gone. */
  #call(name, ...values) {
    try {
      return this.#isOver ? "" : String(this.#api[name](...values) ?? "");
    } catch {
      return "";
    }
  }

  initialize() {
    return this.#call("LMSInitialize", "") === "true";
  }

  get(name) {
    return this.#call("LMSGetValue", name);
  }

  /** Give an element a value, unless it has that already. Returns whether the site took it. */
  set(name, value) {
    if (this.#accepted.get(name) === value) return true;
    const isTaken = this.#call("LMSSetValue", name, value) === "true";
    if (isTaken) this.#accepted.set(name, value);
    return isTaken;
  }

  reportTime() {
    this.set("cmi.core.session_time", timeSpan((performance.now() - this.#started) / 1000));
  }

  /** Ask the site to save what it has been given, with the time spent so far. Returns whether it did. */
  commit() {
    this.reportTime();
    return this.#call("LMSCommit", "") === "true";
  }

  /** End the session, which saves too. Returns whether the site agreed. */
  finish() {
    const isSaved = this.#call("LMSFinish", "") === "true";
    this.#isOver = true;
    return isSaved;
  }
}

/** Begin a session with the course site. Returns `{session}`, or else `{problem}`, which is "missing" or "refused". */
export function connectToSite() {
  const api = findApi();
  if (!api) return { problem: "missing" };
  const session = new Session(api);
  // A site refuses to begin twice. If the page was reloaded before it could finish, the old session still answers.
  return session.initialize() || session.get("cmi.core.student_id") ? { session } : { problem: "refused" };
}
