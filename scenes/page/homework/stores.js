// Chooses where answers are kept: in the course site that has opened a SCORM package, or else in the browser.

import * as site from "./site_store.js";
import * as browser from "./store.js";

export const isInSite = document.body.classList.contains("scorm") && site.openSite();
export const { openingState, store, watch } = isInSite ? site : browser;
