// Checks that the browser can run the page, and says why if it cannot. This is old JavaScript, which any browser reads.

/* global tr */

// Show why the page cannot run, in place of the progress bar.
window.refuse = function (reason) {
  var text = document.getElementById("loading-text");
  if (text.getAttribute("role") === "alert") return; // keep the first reason, since later ones follow from it
  text.setAttribute("role", "alert");
  text.textContent = reason;
  document.getElementById("loading-bar").style.display = "none";
  document.getElementById("loading").style.display = "";
};
window.arrived = function () {}; // called after each chunk of the file; `start.js` replaces it
window.USE_NEWER = " " + tr("Open this file in a recent Chrome, Edge, Firefox or Safari.");

window.canRun = (function () {
  var needs = {
    WebAssembly: window.WebAssembly,
    "web workers": window.Worker,
    DecompressionStream: window.DecompressionStream,
    "import maps": window.HTMLScriptElement.supports && HTMLScriptElement.supports("importmap"),
    "WebGL 2": window.WebGL2RenderingContext,
  };
  for (var name in needs) {
    if (needs[name]) continue;
    // Translators: {feature} is the English name of a part of a browser, such as WebAssembly.
    var reason = tr("This page needs {feature}, which this browser lacks or has turned off.", { feature: name });
    window.refuse(reason + window.USE_NEWER);
    return false;
  }
  return true;
})();
