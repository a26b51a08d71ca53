// A published page's address. Its fragment follows the set-up, so that it can be handed in and outlasts a reload.

import { send } from "./messages.js";
import { element, state } from "./state.js";

const EVERY_MS = 400; // Safari allows a hundred changes of address in 30 s
const STORED = `precess ${location.href}`;
const AFTER_LINK = /[\s.,;>)"']+$/; // what a mail leaves at its end
const WITHOUT_QUERY =
  "The part of the address after “?” is left out, since it may give access to your account. " +
  "If the link does not open, paste it in this box in another copy of the page.";
const framed = window !== top; // a reload of the site around it gives a frame its first address again

let [written, timer] = [null, null];

/** A frame may be refused storage, and some have no address of their own. */
function ifAllowed(act) {
  try {
    return act();
  } catch {
    return null;
  }
}

const ownFragment = () => location.hash.slice(1).replace(AFTER_LINK, "");

export const openingFragment = () => (framed && ifAllowed(() => sessionStorage[STORED])) || ownFragment();

const address = () => `${location.href.split("#")[0]}#${state.link}`;

/** Without the parts in which a site may put its visitor's access token: the query, a session id and a password. */
function addressToShare() {
  const url = Object.assign(new URL(address()), { search: "", username: "", password: "" });
  url.pathname = url.pathname.replace(/;\w+=[^/]*/g, "");
  return url.href;
}

function write() {
  timer = written === state.link ? null : setTimeout(write, EVERY_MS);
  if (!timer) return;
  written = state.link;
  ifAllowed(() => history.replaceState(null, "", address()));
  if (framed) ifAllowed(() => (sessionStorage[STORED] = written));
}

/** The address stays as it came until something is changed. */
export function showLink() {
  written ??= state.link;
  element("link").value = element("copied").textContent = "";
  if (!timer) write();
}

async function copyLink() {
  const box = element("link");
  written = "";
  write();
  box.value = addressToShare();
  box.select();
  // A frame from another site may not use the clipboard's own interface, but may copy what is selected.
  const done = () => true;
  const copied = document.execCommand("copy") || (await navigator.clipboard?.writeText(box.value).then(done, () => {}));
  const sentences = [copied ? "The link is copied." : "Copy the link from this box."];
  if (location.search) sentences.push(WITHOUT_QUERY);
  element("copied").textContent = sentences.join(" ");
  if (copied) box.blur();
}

export function startAddress() {
  element("copy-link").onclick = copyLink;
  element("link").onchange = ({ target }) => {
    if (target.value.trim()) send("link", target.value.slice(target.value.indexOf("#") + 1).replace(AFTER_LINK, ""));
    target.blur();
  };
  element("start-over").onclick = () => send("link", "");
  addEventListener("hashchange", () => send("link", ownFragment()));
}
