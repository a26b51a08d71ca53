// Tells a browser that cannot run the page why not. It is in old JavaScript, so that any browser can read it.

window.refuse = function (reason) {
  var text = document.getElementById("loading-text");
  if (text.getAttribute("role") === "alert") return; // the first reason is the cause
  text.setAttribute("role", "alert");
  text.textContent = reason;
  document.getElementById("loading-bar").style.display = "none";
  document.getElementById("loading").style.display = "";
};
window.arrived = function () {};
window.USE_NEWER = " Open this file in a recent Chrome, Edge, Firefox or Safari.";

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
    window.refuse("This page needs " + name + ", which this browser lacks or has turned off." + window.USE_NEWER);
    return false;
  }
  return true;
})();
