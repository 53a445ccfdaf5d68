// The states as nested boxes, and the arrows over them.

/** @import { Rule, Scene, State } from "./view.js" */
import { byId, coloured, make, setText } from "./dom.js";

/** @type {Map<number, {state: State, box: HTMLElement, title: HTMLElement, timer: HTMLElement}>} */
const states = new Map();
/** @type {Map<number, {rule: Rule, row: HTMLElement, settings: HTMLElement, text: HTMLElement, bar: HTMLElement}>} */
export const rules = new Map();

/** @type {Scene | undefined} */
let shown;
/** @type {Rule | undefined} the one under the pointer, or with the focus */
let pointed;

/** A machine with more states starts with only the active rules shown. */
const manyStates = 60;

/** @param {State} root */
export function buildChart(root) {
  states.clear();
  rules.clear();
  shown = undefined;
  pointed = undefined;
  byId("chart").replaceChildren(stateBox(root, "root"));
  setCompact(states.size > manyStates);
}

export const stateNames = () => Array.from(states.values(), ({ state }) => state.name).slice(1);

/** @param {boolean} on */
export function setCompact(on) {
  byId("chart").classList.toggle("compact", on);
  byId("compact").ariaPressed = String(on);
  drawArrows();
}

/**
 * @param {State} state
 * @param {string} role
 * @returns {HTMLElement}
 */
function stateBox(state, role) {
  const marks = state.marks ?? [];
  const timer = make("span", "timer");
  const dot = state.children ? [] : [coloured(make("span", "dot"), state.index)];
  const title = make(
    "div",
    "title",
    ...dot,
    make("h3", "", state.name),
    ...marks.map((mark) => make("span", "mark", mark)),
    timer,
  );
  title.title = state.place;
  const box = make(
    "section",
    `state ${role} ${state.children ? "" : "leaf"}`,
    title,
    ...(state.hooks ?? []).map((hook) => make("div", "hook", hook)),
  );
  box.dataset.state = state.name;
  states.set(state.index, { state, box, title, timer });
  box.append(make("div", "rules", ...(state.rules ?? []).map(ruleRow)));
  if (state.children) {
    box.append(
      make(
        "div",
        "children",
        ...state.children.map((child) => stateBox(child, marks.includes("parallel") ? "region" : "")),
      ),
    );
  }
  return box;
}

/** @param {Rule} rule */
function ruleRow(rule) {
  const parts = rule.text
    .split(/(^\w+|(?<= )(?:->|if|do|of|for)(?= ))/)
    .map((part, i) => (i % 2 ? make("b", "", part.replace("->", "→")) : part));
  const settings = make("div", "settings");
  const text = make("span");
  const bar = make("div", "bar");
  const row = make(
    "div",
    "rule",
    make("code", "", ...parts),
    make("div", "below", settings, make("div", "standing", text, bar)),
  );
  row.title = rule.place;
  row.addEventListener("pointerenter", () => pointAt(rule));
  row.addEventListener("focusin", () => pointAt(rule));
  row.addEventListener("pointerleave", () => pointAt(undefined));
  row.addEventListener("focusout", () => pointAt(undefined));
  rules.set(rule.id, { rule, row, settings, text, bar });
  return row;
}

/** @param {Rule | undefined} rule */
function pointAt(rule) {
  pointed = rule;
  drawArrows();
}

/** @param {Scene | undefined} scene */
export function showScene(scene) {
  /** @type {HTMLElement[]} */
  const entered = [];
  states.forEach(({ state, box, timer }, index) => {
    const time = scene?.active[index];
    const isActive = time !== undefined;
    box.classList.toggle("active", isActive);
    if (isActive && !state.children && shown?.active[index] === undefined) {
      entered.unshift(box); // The first is scrolled to last, so it ends up in view.
    }
    box.ariaCurrent = time === undefined ? null : "true";
    setText(timer, time ?? "");
  });
  rules.forEach(({ row, text, bar }, id) => {
    const standing = scene?.rules[id];
    row.className = `rule ${standing?.tone ?? ""}`;
    row.tabIndex = standing ? 0 : -1;
    setText(text, standing?.text ?? "");
    text.title = standing?.text ?? "";
    bar.hidden = standing?.fill === undefined;
    bar.style.setProperty("--fill", `${100 * (standing?.fill ?? 0)}%`);
  });
  shown = scene;
  const isBeingRead = byId("canvas").matches(":hover, :focus-within");
  if (!isBeingRead) {
    entered.forEach((box) => box.scrollIntoView({ block: "nearest" }));
  }
  drawArrows();
}

/** @param {string} text */
export function findState(text) {
  const wanted = text.trim().toLowerCase();
  const all = [...states.values()];
  const found = all.filter(({ state }) => wanted !== "" && state.name.toLowerCase().includes(wanted));
  for (const entry of all) {
    entry.box.classList.toggle("found", found.includes(entry));
  }
  found[0]?.title.scrollIntoView({ block: "center" });
}

/** Draws the latest transitions, and where the pointed rule leads. */
export function drawArrows() {
  const curves = (shown?.arrows ?? []).map(({ rule, from, to }) => {
    const row = rules.get(rule ?? -1)?.row;
    return curve(row?.checkVisibility() ? row : states.get(from)?.title, to, "");
  });
  const row = rules.get(pointed?.id ?? -1)?.row;
  curves.push(...(pointed?.targets ?? []).map((to) => curve(row, to, "pointed")));
  byId("curves").replaceChildren(...curves.flat());
}

/**
 * Returns an arrow between the sides that face each other, or round the left if one thing is above the other.
 * @param {HTMLElement | undefined} source
 * @param {number} state
 * @param {string} className
 */
function curve(source, state, className) {
  const target = states.get(state);
  if (!source || !target) {
    return [];
  }
  const origin = byId("canvas").getBoundingClientRect();
  const from = source.getBoundingClientRect();
  const to = target.box.getBoundingClientRect();
  const title = target.title.getBoundingClientRect();
  const rightward = to.left >= from.right;
  const leftward = to.right <= from.left;
  const x1 = (rightward ? from.right : from.left) - origin.left;
  const y1 = from.top + Math.min(10, from.height / 2) - origin.top;
  const x2 = (leftward ? to.right : to.left) - origin.left;
  const y2 = title.top + title.height / 2 - origin.top;
  const reach = Math.min(rightward || leftward ? 90 : 34, 16 + Math.hypot(x2 - x1, y2 - y1) / 4);
  const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
  path.setAttribute("class", className);
  path.setAttribute(
    "d",
    `M${x1} ${y1} C${x1 + (rightward ? reach : -reach)} ${y1} ${x2 + (leftward ? reach : -reach)} ${y2} ${x2} ${y2}`,
  );
  return [path];
}
