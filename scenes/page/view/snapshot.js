// Takes a picture of the page's panels, text and formulas. The browser lays out a copy of the page inside an SVG.

import { create, element, style } from "../link/state.js";

const FONT = "font/noto-sans-math.woff2";
const NOT_XML = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

let styles = null; // a promise of all the CSS. An SVG picture can fetch nothing, so the font is in it.

async function readStyles() {
  const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]).map((rule) => rule.cssText);
  if (!rules.some((rule) => rule.includes(FONT))) return rules.join("\n"); // a bundled page's hold the font already
  const reader = new FileReader();
  reader.readAsDataURL(await (await fetch(FONT)).blob());
  await new Promise((done) => (reader.onloadend = done));
  return rules.join("\n").replace(`../${FONT}`, reader.result);
}

/** A copy of the page as the projector's window would show it. A lesson's invisible texts stay, to keep the layout. */
function copyPage() {
  const [root, body] = [document.documentElement.cloneNode(), document.body.cloneNode()];
  const [aside, panels] = [document.querySelector("aside").cloneNode(), element("panels").cloneNode()];
  panels.append(element("panel-theory").cloneNode(true));
  aside.append(panels);
  body.append(element("stage-room").cloneNode(true), aside);
  body.classList.add("bare", "projector");
  body.querySelector("#stage").style.scale = 1;
  for (const part of body.querySelectorAll("#view > *, .pane > div")) part.remove();
  for (const menu of body.querySelectorAll("figcaption select")) {
    const { selectedIndex } = element(menu.parentElement.id).firstChild;
    menu.replaceChildren(menu.options[selectedIndex]);
  }
  for (const formulas of body.querySelector("#formulas").children) {
    formulas.style.marginTop = `${-element("formulas").scrollTop}px`;
  }
  root.append(body);
  return root;
}

/** Paint the page as it is now on the canvas `sheet`, with `ratio` pixels for each CSS pixel. */
export async function snapshot(sheet, ratio) {
  const [page, rem] = [copyPage(), style.rem];
  page.prepend(create("style", { textContent: await (styles ??= readStyles()) }));
  page.style.fontSize = `${rem}px`;
  const markup = new XMLSerializer().serializeToString(page).replace(NOT_XML, "");
  const size = `width="${sheet.width / ratio}" height="${sheet.height / ratio}"`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" ${size} style="font-size: ${rem}px">`;
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(`${svg}<foreignObject ${size}>${markup}</foreignObject></svg>`)}`;
  await image.decode();
  sheet.getContext("2d").drawImage(image, 0, 0, sheet.width, sheet.height);
  return sheet;
}
