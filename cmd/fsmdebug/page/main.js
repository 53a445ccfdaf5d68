// Asks the server for a view again and again, shows it, and turns what the user does into the next question.

/** @import { Action, Query, View } from "./view.js" */
import { buildChart, drawArrows, findState, setCompact, showScene } from "./chart.js";
import { byId, fill, make, setText } from "./dom.js";
import { showDetails, showMachines } from "./lists.js";
import { showControls, wireControls } from "./simulator.js";
import { scrubber, showTimeline } from "./timeline.js";
import { fetchView, Refusal, sendAction } from "./view.js";

/** How long to wait between two views, in milliseconds. */
const interval = 60;

/** @type {Query} */
let query = {};
/** @type {View | undefined} */
let view;
let asked = 0;
let shownText = "";

const present = { step: undefined, time: undefined, order: undefined, end: undefined };
const isPaused = () => query.step !== undefined || query.time !== undefined;

/** @param {Query} change */
function look(change) {
  if (change.machine !== undefined && change.machine !== view?.machine) {
    query = {};
  } else if (change.instance !== undefined) {
    // Each machine has its own clock, so the old place on the timeline means nothing.
    query = { ...query, ...present, span: undefined };
  } else if (change.step !== undefined || change.time !== undefined) {
    // While the user looks at the past, the timeline's window stands still.
    query = {
      ...query,
      ...present,
      end: view?.timeline?.to,
      span: view?.timeline && view.timeline.to - view.timeline.from,
    };
  }
  query = { ...query, ...change };
  return refresh();
}

/** Shows the newest view. An answer that a later question has overtaken is dropped. */
async function refresh() {
  asked++;
  const turn = asked;
  try {
    const answer = await fetchView({ ...query, chart: view?.version });
    const text = JSON.stringify([answer, isPaused()]);
    if (turn === asked && text !== shownText) {
      shownText = text;
      show(answer);
    }
  } catch (error) {
    shownText = "";
    showStatus(
      error instanceof Refusal ? error.message : "fsmdebug has stopped. This is the last that it said.",
      "refused",
    );
  }
}

/**
 * @param {string} text
 * @param {string} tone
 */
function showStatus(text, tone) {
  setText(byId("status"), text);
  byId("status").className = tone;
}

/** @param {View} shown */
function statusTone(shown) {
  if (isPaused()) {
    return "waiting";
  }
  return shown.ended ? "plain" : "taken";
}

/**
 * Returns the text to show while there is no scene.
 * @param {string | undefined} name the machine's type
 * @param {boolean} ended
 */
function whyEmpty(name, ended) {
  if (!name) {
    return "There is no sound machine to show.";
  }
  if (ended) {
    return `No ${name} was ever started.`;
  }
  return `No ${name} has started yet. It shows here at its first Fire, Update or Start.`;
}

/** @param {View} next */
function show(next) {
  view = next;
  if (view.scene) {
    // Keep to this machine from now on. Until there was something to see, the server chose.
    query = {
      ...query,
      machine: view.machine,
      instance: view.instance,
      order: isPaused() ? view.order : undefined,
    };
  }
  const name = view.machines?.find(({ key }) => key === next.machine)?.name;
  document.title = name ? `${name} · fsmdebug` : "fsmdebug";
  const isBehindGame = isPaused() && !view.ended && !view.controls;
  showStatus(isBehindGame ? "The view is paused, and the game goes on" : view.status, statusTone(view));
  fill(
    byId("notes"),
    view.notes ?? [],
    (note, i) => [note, i],
    (note) => make("p", "", note),
  );
  byId("empty").hidden = Boolean(view.scene);
  setText(byId("empty"), whyEmpty(name, view.ended));
  if (view.chart) {
    buildChart(view.chart);
  }
  showControls(view.controls, act);
  showMachines(view, query, look);
  showTimeline(view, isPaused());
  showDetails(view, look);
  showScene(view.scene);
}

let acting = Promise.resolve();

/**
 * Sends an action, after those before it.
 * @param {Action} action
 */
function act(action) {
  const machine = view?.machine ?? "";
  acting = acting.then(async () => {
    const refusal = await sendAction(machine, action).then(
      () => "",
      (error) => error.message,
    );
    setText(byId("refusal"), refusal);
    await look({ ...present, span: undefined });
  });
}

/** @param {number} direction */
function step(direction) {
  const steps = view?.steps ?? [];
  const at = view?.timeline?.step ?? 0;
  const current = steps.findLastIndex((s) => s.step <= at);
  const next = steps[direction < 0 ? Math.max(0, current - 1) : current + 1];
  look(next ? { step: next.step } : present);
}

/** @param {number} factor */
function zoom(factor) {
  const t = view?.timeline;
  if (t) {
    const span = Math.min((t.to - t.from) * factor, Math.max(t.last - t.first, t.to - t.from));
    look({ span, end: isPaused() ? Math.min(t.last, t.at + span / 2) : undefined });
  }
}

/**
 * Returns the item that is some places on from the one that is shown.
 * @template Item
 * @param {Item[] | undefined} items
 * @param {(item: Item) => boolean} isShown
 * @param {number} places
 */
const beside = (items, isShown, places) => items?.at((items.findIndex(isShown) + places) % items.length);

/** @param {number} places */
const otherInstance = (places) =>
  look({ instance: beside(view?.instances, ({ number }) => number === view?.instance, places)?.number });

function switchTheme() {
  const root = document.documentElement;
  const isDark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
}

/** @type {Record<string, () => unknown>} by the button's ID */
const clicks = {
  back: () => step(-1),
  forth: () => step(1),
  pause: () =>
    look(isPaused() ? { ...present, span: undefined } : { time: view?.timeline?.at, order: view?.order }),
  wider: () => zoom(2),
  closer: () => zoom(0.5),
  theme: switchTheme,
  compact: () => setCompact(byId("compact").ariaPressed !== "true"),
};

/** @type {Record<string, string>} the button that each key presses */
const shortcuts = {
  " ": "pause",
  ArrowLeft: "back",
  ArrowRight: "forth",
  "-": "wider",
  "+": "closer",
  "=": "closer",
  t: "theme",
  c: "compact",
  "?": "help",
  f: "frame",
  s: "second",
  n: "next",
  u: "undo",
};

/** @type {Record<string, () => unknown>} */
const otherKeys = {
  "/": () => byId("find").focus(),
  "[": () => otherInstance(-1),
  "]": () => otherInstance(1),
  m: () => look({ machine: beside(view?.machines, ({ key }) => key === view?.machine, 1)?.key }),
};

/** @param {KeyboardEvent} event */
function press(event) {
  const { key, target } = event;
  const isTyped =
    target instanceof Element &&
    target.matches(
      key === " " ? "button, select, input:not([type=range])" : "select, input:not([type=range])",
    );
  const pressed = /^[1-9]$/.test(key)
    ? byId("events").children[Number(key) - 1]
    : document.getElementById(shortcuts[key]);
  if (isTyped || event.ctrlKey || event.metaKey || event.altKey) {
    return;
  }
  if (pressed instanceof HTMLElement && pressed.checkVisibility()) {
    pressed.click();
  } else if (key in otherKeys) {
    otherKeys[key]();
  } else {
    return;
  }
  event.preventDefault();
}

Object.entries(clicks).forEach(([id, click]) => byId(id).addEventListener("click", click));
byId("find").addEventListener("input", ({ target }) =>
  findState(/** @type {HTMLInputElement} */ (target).value),
);
scrubber.addEventListener("input", () => {
  const t = view?.timeline;
  if (t) {
    look({ time: t.from + ((t.to - t.from) * scrubber.valueAsNumber) / Number(scrubber.max) });
  }
});
addEventListener("keydown", press);
addEventListener("resize", drawArrows);
wireControls(act);

for (;;) {
  await refresh();
  const changesSlowly = view?.ended || view?.controls;
  await new Promise((resolve) => setTimeout(resolve, changesSlowly ? 4 * interval : interval));
}
