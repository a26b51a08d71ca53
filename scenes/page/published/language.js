// Translates what a published page shows before Python has started. This is old JavaScript, which any browser reads.

/* global tr */

(function () {
  var root = document.documentElement;
  var script = document.currentScript;
  var languages = JSON.parse(script.getAttribute("data-languages")); // for each code: {title, messages}

  /** The browser's languages, after any earlier choice from the menu, as `controls/languages.js` tells them to Python. */
  function wantedTags() {
    var tags = navigator.languages || [navigator.language];
    try {
      return [localStorage["precess language"]].concat(tags);
      // eslint-disable-next-line no-unused-vars -- an old browser needs the name
    } catch (refusal) {
      return tags;
    }
  }

  /** The code for a tag such as "de-AT": its own, or else one for the same language. Python chooses in the same way. */
  function matching(tag) {
    var wanted = String(tag).toLowerCase();
    var base = wanted.split("-")[0];
    var exact, plain, related;
    Object.keys(languages).forEach(function (code) {
      var key = code.toLowerCase();
      if (key === wanted) exact = code;
      if (key === base) plain = code;
      if (key.split("-")[0] === base) related = related || code;
    });
    return exact || plain || related;
  }

  function present() {
    return languages[root.lang] || languages.en;
  }

  /** As `tr` in `link/translation.js`, which cannot be used until the whole file has arrived. */
  window.tr = function (english, values) {
    var forms = present().messages[english];
    return (forms ? forms[0] : english).replace(/\{(\w+)\}/g, function (field, name) {
      return values && name in values ? values[name] : field;
    });
  };

  function write(selector, text) {
    var node = document.querySelector(selector);
    if (node) node.textContent = text;
  }

  /** Write the words of `frame.html`. The licences come last in the file, so they are not there at first. */
  function showFrame() {
    document.title = present().title;
    write("#loading h1", present().title);
    document.getElementById("loading-bar").setAttribute("aria-label", tr("Starting"));
    write("#licences-title", tr("Made with Precess. Licences"));
    write("#licences button", tr("Close"));
  }

  if (script.hasAttribute("data-follows-browser")) root.lang = wantedTags().map(matching).filter(Boolean)[0] || "en";
  window.earlyMessages = present().messages;
  showFrame();
  addEventListener("DOMContentLoaded", showFrame);
  new MutationObserver(showFrame).observe(root, { attributes: true, attributeFilter: ["lang"] });
})();
