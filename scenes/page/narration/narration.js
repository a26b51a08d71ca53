// The controls for those who cannot see the scene: a spoken sentence, a whole description, and a live pitch.

import { send } from "../link/messages.js";
import { element, state } from "../link/state.js";
import { announce, announceNewWords } from "./announcements.js";
import { showDescription, stopTone } from "./description.js";
import { followValue } from "./sound.js";

// These elements have remarks whose numbers keep changing.
const REMARKS = ["pace", "remark", "findings", "progress", "waiting-for", "sending-share"];

let liveTone = null;

const followMotion = () => liveTone?.follow(state.running && !document.hidden ? (state.pitch ?? null) : null);

function switchLiveTone(isOn) {
  liveTone?.stop();
  liveTone = isOn ? followValue() : null;
  element("live-tone").ariaPressed = isOn;
}

/** Be silent, as when Python has gone and no frame will ever end the tone. */
export const stopNarration = () => switchLiveTone(false);

// What to do when Python changes these fields of `state`.
export const NARRATION_REACTIONS = {
  announcement: ({ text }) => announce(text),
  description: showDescription,
  pitch: followMotion,
  running: followMotion,
};

export function startNarration() {
  element("say").onclick = () => send("narrate", "say");
  for (const id of ["describe", "describe-again", "in-words"]) element(id).onclick = () => send("narrate", "describe");
  element("live-tone").onclick = () => {
    switchLiveTone(!liveTone);
    send("narrate", liveTone ? "sound-on" : "sound-off");
  };
  element("description").addEventListener("close", stopTone);
  document.addEventListener("visibilitychange", followMotion);
  for (const id of REMARKS) announceNewWords(element(id));
}
