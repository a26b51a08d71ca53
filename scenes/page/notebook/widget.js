// The widget in a cell's output, which anywidget runs in the notebook's own page. It puts our page in a sandboxed
// frame, so that no key, style or global name can pass either way, and relays messages between that frame and Python.
//
// This file is sent with every scene, and can be saved with it. The page itself comes once, in a message.

const MOST_FRAMES = 6; // each has a WebGL context, and a browser takes one away when there are more than 16
const FIRST_HEIGHT = 600; // pixels, until the page has said how tall it is
const FOR_PYTHON = new Set(["open", "events", "still"]);

// Each scene runs its own copy of this module, so what they share is kept on the window: the page's HTML for each
// edition, and the views that have a frame, with the one that was in sight last at the end.
const shared = (globalThis[Symbol.for("precess")] ??= { pages: new Map(), framed: new Set() });

/** A copy of the bytes in a message's binary part, as an ArrayBuffer. */
const bytesOf = ({ buffer, byteOffset, byteLength }) => buffer.slice(byteOffset, byteOffset + byteLength);

const unzipped = (part) => new Response(new Blob([part]).stream().pipeThrough(new DecompressionStream("gzip"))).text();

/** The notebook's theme, judged from the colour of its text, which every front end sets. */
function themeAround(element) {
  const [red, green, blue] = getComputedStyle(element).color.match(/[\d.]+/g) ?? [];
  return Number(red) + Number(green) + Number(blue) > 384 ? "dark" : "light";
}

/** One output that shows the scene. Until the kernel has answered it is empty, and the still picture shows below it. */
class View {
  name = String(Math.random());
  frame = null;
  page = null; // the HTML, once the kernel has answered
  isOnScreen = false;
  theme = null; // the one that Python was last told of

  constructor(model, element) {
    this.model = model;
    this.box = element.appendChild(Object.assign(document.createElement("div"), { className: "precess-scene" }));
    this.hiding = Object.assign(document.createElement("style"), {
      textContent: `.precess-still-${model.get("still")} { display: none; }`,
    });
    this.ending = new AbortController();
    const { signal } = this.ending;
    addEventListener("message", (event) => this.hearPage(event), { signal });
    document.addEventListener("visibilitychange", () => this.tellSight(), { signal });
    this.themeWatcher = new MutationObserver(() => this.tellTheme());
    this.themeWatcher.observe(document.body, { attributes: true }); // JupyterLab names its theme there
    this.watcher = new IntersectionObserver((changes) => {
      this.isOnScreen = changes.at(-1).isIntersecting;
      this.tellSight();
    });
    this.watcher.observe(this.box);
    model.on("msg:custom", this.hearPython);
    model.on("comm_live_update", this.checkKernel);
    this.greet();
  }

  get isInSight() {
    return this.isOnScreen && !document.hidden;
  }

  tellPython(message, parts = []) {
    try {
      this.model.send({ ...message, view: this.name }, undefined, parts);
    } catch {
      if (this.page) this.showStill(); // the kernel has gone
    }
  }

  tellPage(message, transfer = []) {
    this.frame?.contentWindow?.postMessage(message, "*", transfer);
  }

  greet() {
    this.tellPython({ kind: "hello", needsPage: !shared.pages.has(this.model.get("edition")) });
  }

  /** The kernel has been restarted, or reached again. The still picture stands in, unless the scene answers. */
  checkKernel = () => {
    this.showStill();
    this.greet();
  };

  hearPython = async (message, [part] = []) => {
    if (message.view !== this.name) return;
    if (message.kind !== "welcome") {
      const data = part && bytesOf(part);
      return this.tellPage({ ...message, data }, data ? [data] : []);
    }
    const edition = this.model.get("edition");
    if (!shared.pages.has(edition)) shared.pages.set(edition, unzipped(bytesOf(part)));
    this.page = await shared.pages.get(edition);
    this.box.style.height ||= `${FIRST_HEIGHT}px`;
    this.box.append(this.hiding);
    this.tellSight();
  };

  hearPage({ source, data: { data, ...message } }) {
    if (!this.frame || source !== this.frame.contentWindow) return;
    if (FOR_PYTHON.has(message.kind)) this.tellPython(message, data ? [data] : []);
    if (message.kind === "ready") this.tellSight();
    if (message.kind === "height") this.box.style.height = `${message.height}px`;
    if (message.kind === "leave") this.box.closest("[tabindex]")?.focus({ preventScroll: true });
  }

  /** Tell the page whether it can be seen. A view gets its frame only when it first can. */
  tellSight() {
    if (this.isInSight && this.page && !this.ending.signal.aborted) {
      this.keepFrame();
      this.tellTheme();
    }
    this.tellPage({ kind: "sight", isInSight: this.isInSight });
  }

  tellTheme() {
    const theme = themeAround(this.box);
    if (!this.page || !this.box.isConnected || theme === this.theme) return;
    this.theme = theme;
    this.tellPython({ kind: "theme", theme });
  }

  /** Make the frame if there is none, and take frames from the views that have been out of sight for longest. */
  keepFrame() {
    shared.framed.delete(this);
    shared.framed.add(this);
    for (const other of shared.framed) if (shared.framed.size > MOST_FRAMES && !other.isOnScreen) other.dropFrame();
    if (this.frame) return;
    this.frame = Object.assign(document.createElement("iframe"), {
      title: this.model.get("title"),
      sandbox: "allow-scripts allow-downloads",
      allow: "fullscreen *; gamepad *",
      style: "display: block; width: 100%; height: 100%; border: 0",
      srcdoc: this.page,
    });
    this.box.append(this.frame);
  }

  dropFrame() {
    if (!this.frame) return;
    shared.framed.delete(this);
    this.frame.remove();
    this.frame = null;
    this.tellPython({ kind: "close" });
  }

  showStill() {
    this.page = null;
    this.dropFrame();
    this.hiding.remove();
    this.box.style.height = "";
  }

  end() {
    this.showStill();
    this.ending.abort();
    this.watcher.disconnect();
    this.themeWatcher.disconnect();
    this.model.off("msg:custom", this.hearPython);
    this.model.off("comm_live_update", this.checkKernel);
    this.tellPython({ kind: "goodbye" });
  }
}

export default {
  render({ model, el }) {
    const view = new View(model, el);
    return () => view.end();
  },
};
