// A published page's address. Its fragment describes the set-up, so that a link can be handed in and a reload loses
// nothing.

import { copyFrom } from "./clipboard.js";
import { send } from "./messages.js";
import { element, state } from "./state.js";
import { showText, tr } from "./translation.js";

const WRITE_EVERY_MS = 400; // Safari allows a hundred changes of address in 30 s
const STORAGE_KEY = `precess ${location.href}`;
const TRAILING_PUNCTUATION = /[\s.,;>)"']+$/; // often copied with a link from an email
const WITHOUT_QUERY = () =>
  tr(
    "The part of the address after “?” is left out, since it may give access to your account. " +
      "If the link does not open, paste it in this box in another copy of the page.",
  );
const WITHOUT_DATA = () =>
  tr("A link cannot hold your data, their matches or their fit. To hand those in, press Save.");
// A frame gets its first address back when the site around it is reloaded, so it also keeps the fragment in storage.
const framed = window !== top;

let written = null; // the fragment that was last written to the address
let timer = null;

/** Do something that may be forbidden. A frame may be refused storage, and some frames have no address of their own. */
function ifAllowed(act) {
  try {
    return act();
  } catch {
    return null;
  }
}

const ownFragment = () => location.hash.slice(1).replace(TRAILING_PUNCTUATION, "");

/** The fragment that describes the set-up with which the page opens. */
export const openingFragment = () => (framed && ifAllowed(() => sessionStorage[STORAGE_KEY])) || ownFragment();

const address = () => `${location.href.split("#")[0]}#${state.link}`;

/** The address without the parts that may hold a visitor's access token: the query, a session id and a password. */
function addressToShare() {
  const url = Object.assign(new URL(address()), { search: "", username: "", password: "" });
  url.pathname = url.pathname.replace(/;\w+=[^/]*/g, "");
  return url.href;
}

/** Put the present link in the address, and look again after a short wait. */
function writeAddress() {
  timer = null;
  if (written === state.link) return;
  timer = setTimeout(writeAddress, WRITE_EVERY_MS);
  written = state.link;
  ifAllowed(() => history.replaceState(null, "", address()));
  if (framed) ifAllowed(() => (sessionStorage[STORAGE_KEY] = written));
}

/** Call this when Python sends a new link. The address stays as it came until the user changes something. */
export function showLink() {
  written ??= state.link;
  element("link").value = "";
  showText(element("copied"), null);
  if (!timer) writeAddress();
}

async function copyLink() {
  const box = element("link");
  written = "";
  writeAddress();
  box.value = addressToShare();
  const copied = await copyFrom(box);
  const sentences = [() => (copied ? tr("The link is copied.") : tr("Copy the link from this box."))];
  if (state.linkLacksLab) sentences.push(WITHOUT_DATA);
  if (location.search) sentences.push(WITHOUT_QUERY);
  showText(element("copied"), () => sentences.map((sentence) => sentence()).join(" "));
  if (copied) box.blur();
}

export function startAddress() {
  element("copy-link").onclick = copyLink;
  element("link").onchange = ({ target }) => {
    if (target.value.trim())
      send("link", target.value.slice(target.value.indexOf("#") + 1).replace(TRAILING_PUNCTUATION, ""));
    target.blur();
  };
  element("start-over").onclick = () => send("link", "");
  addEventListener("hashchange", () => send("link", ownFragment()));
}
