"use strict";
const data = JSON.parse(document.getElementById("data").textContent);

// visible spells what cannot be seen, or would reorder the text around it, as Java does.
function visible(text) {
  return String(text).replace(/[\p{C}\p{Zl}\p{Zp}]/gu, match =>
    match.split("").map(unit => "\\u" + unit.charCodeAt(0).toString(16).padStart(4, "0")).join(""));
}

// make returns an element, given as "tag.class.class". Children that are not elements become text.
function make(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  return fill(element, children);
}

function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) element.append(child instanceof Node ? child : visible(child));
  }
  return element;
}

function button(selector, action, ...children) {
  const element = make("button" + selector, children);
  element.addEventListener("click", action);
  return element;
}

function titled(element, text) {
  element.title = visible(text);
  return element;
}

function tinted(element, hue) {
  element.style.setProperty("--hue", `var(--${hue})`);
  return element;
}

function card(selector, title, ...children) {
  return make("section.card" + selector, make("h2", title), children);
}

function count(n, thing) {
  return `${n.toLocaleString("en")} ${thing}${n === 1 ? "" : thing.endsWith("s") ? "es" : "s"}`;
}

// choose marks some elements inside a container, and no others, and brings the first into view.
function choose(container, elements) {
  container.querySelectorAll(".chosen").forEach(element => element.classList.remove("chosen"));
  elements.forEach(element => element?.classList.add("chosen"));
  const first = elements.find(Boolean);
  if (!first) return;
  const offset = first.getBoundingClientRect().top - container.getBoundingClientRect().top;
  if (offset < 0 || offset > container.clientHeight - 24) container.scrollTop += offset - container.clientHeight / 3;
}

// fillSome shows a long list a part at a time.
function fillSome(container, items, render, shown = 1000) {
  fill(container, items.slice(0, shown).map(render), items.length > shown &&
    button(".control", () => fillSome(container, items, render, shown * 4), `Show more of ${items.length.toLocaleString("en")}`));
}

function searchBox(label, changed) {
  const input = Object.assign(make("input"), { type: "search", placeholder: label, ariaLabel: label });
  input.addEventListener("input", changed);
  return input;
}

// showPage puts up a heading and views, of which one is visible at a time.
function showPage(title, heading, views) {
  document.title = visible(title);
  const names = Object.keys(views);
  const open = wanted => names.forEach((name, i) => {
    views[name].hidden = name !== wanted;
    tabs[i].ariaPressed = name === wanted;
  });
  const tabs = names.map(name => button(".control.tab", () => open(name), name));
  document.body.append(make("header", make("", heading), make("nav.controls", names.length > 1 && tabs)), ...Object.values(views));
  open(names[0]);
  return open;
}

function instructionCells(instruction) {
  return [make("span.number", instruction.offset), make("span.mnemonic", instruction.op),
    make(instruction.meaning ? "span.operands" : "span.wrap", instruction.operands),
    instruction.meaning && titled(make("span.rest.faint", withoutPackages(instruction.meaning)), instruction.meaning)];
}

// withoutPackages shortens the class names in anything but a string.
function withoutPackages(text) {
  return text.startsWith('"') ? text : text.replace(/(^|[ (])(?:[a-z][a-z0-9_]*\.)+(?=[A-Z])/g, "$1");
}
