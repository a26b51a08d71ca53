// Runs the page's loop as fast as frames arrive, and works its controls at random.
// Every script runs in every frame, but only one frame in a hundred is rasterised, or a soak would take hours.

window.soak = { rasterise: true };
let [tick, clock, seed] = [null, 0, 1];

window.requestAnimationFrame = (callback) => (tick = callback);
window.WebSocket = class extends WebSocket {
  constructor(address) {
    super(address);
    soak.socket = this;
  }
};

for (const [kind, names] of [
  [WebGL2RenderingContext, ["clear", "drawElements"]],
  [CanvasRenderingContext2D, ["stroke", "fill", "fillText", "fillRect", "clearRect"]],
]) {
  for (const name of names) {
    const real = kind.prototype[name];
    kind.prototype[name] = function (...rest) {
      if (soak.rasterise) real.apply(this, rest);
    };
  }
}

// This is the Park–Miller generator. Its fixed seed makes every soak take the same actions.
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
const pick = (list) => list[Math.floor(random() * list.length)];
const press = (target, key, keyCode) => {
  for (const type of ["keydown", "keyup"])
    target.dispatchEvent(new KeyboardEvent(type, { key, keyCode, bubbles: true }));
};

/** Press a shortcut, click a tick box or a tab, choose a plot, or move a slider by 40 presses of an arrow key. */
function changeSomething() {
  const all = (selector) => [...document.querySelectorAll(selector)];
  pick([
    () => press(document.body, pick(["n", "k", "r", "t", "1", "2", "3"])),
    () => pick(all("#layers [type=checkbox], #panel-compare [type=checkbox], #tabs button")).click(),
    () => {
      const menu = pick(all("figure select"));
      menu.selectedIndex = Math.floor(random() * menu.length);
      menu.dispatchEvent(new Event("change"));
    },
    () => {
      const [handle, direction] = [pick(all("#panel-all [role=slider]")), pick([37, 39])];
      for (let i = 0; i < 40; i++) press(handle, "Arrow", direction);
    },
  ])();
}

/** A random set-up can be one that the physics refuses, and the scene then rests. Run the next preset. */
function leaveStoppedMotion() {
  if (!document.getElementById("message").textContent.includes("The motion stops")) return;
  press(document.body, "n");
  press(document.body, " ");
  tick(clock);
}

/** Play this many frames, with a change every `spacing` frames, or none if that is 0. */
soak.play = async (frames, rate, spacing, rasteriseEvery = 100) => {
  for (let i = 1; i <= frames; i++) {
    if (i % spacing === 0) changeSomething();
    soak.rasterise = i % rasteriseEvery === 0;
    let timer;
    const next = new Promise((arrived, failed) => {
      soak.socket.addEventListener("message", arrived, { once: true });
      timer = setTimeout(
        () => failed(new Error(`No frame came. ${document.getElementById("message").textContent}`)),
        20000,
      );
    });
    const rescue = setTimeout(leaveStoppedMotion, 2000);
    tick((clock += 1000 / rate));
    await next;
    clearTimeout(timer);
    clearTimeout(rescue);
  }
};
