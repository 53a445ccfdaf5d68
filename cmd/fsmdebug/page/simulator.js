// The controls by which a machine is played.

/** @import { Action, Controls, Setting } from "./view.js" */
import { rules, stateNames } from "./chart.js";
import { button, byId, fill, make, setText } from "./dom.js";

/** @param {(action: Action) => void} act */
export function wireControls(act) {
  /** @type {Record<string, Action>} */
  const actions = {
    frame: { verb: "frames", value: "1" },
    second: { verb: "frames", value: "60" },
    next: { verb: "next" },
    undo: { verb: "undo" },
    reset: { verb: "reset" },
  };
  Object.entries(actions).forEach(([id, action]) => byId(id).addEventListener("click", () => act(action)));
  const force = /** @type {HTMLSelectElement} */ (byId("force"));
  force.addEventListener("change", () => {
    act({ verb: "force", name: force.value });
    force.selectedIndex = 0;
  });
}

/**
 * @param {Controls | undefined} controls
 * @param {(action: Action) => void} act
 */
export function showControls(controls, act) {
  byId("controls").hidden = !controls;
  if (!controls) {
    return;
  }
  fill(
    byId("events"),
    controls.events ?? [],
    ({ name }) => name,
    ({ name }) => button("", () => act({ verb: "fire", name }), name),
    (event, { taken }) => {
      event.classList.toggle("taken", taken);
      event.title = taken ? "A rule would take it" : "No rule would take it now";
    },
  );
  fill(
    byId("hooks"),
    controls.hooks ?? [],
    (name) => name,
    (name) => button("", () => act({ verb: "hook", name }), `Call ${name}`),
  );
  byId("time").hidden = !controls.timed;
  setText(byId("second"), `+ ${controls.second}`);
  setText(byId("next"), controls.next ? `Next timer, in ${controls.next}` : "No timer");
  byId("next").toggleAttribute("disabled", !controls.next);
  byId("undo").toggleAttribute("disabled", !controls.canUndo);
  fill(
    byId("force"),
    ["Force a state…", ...stateNames()],
    (name) => name,
    (name) => make("option", "", name),
  );
  fill(
    byId("problems"),
    controls.problems ?? [],
    (problem) => problem,
    ({ text, replay }) =>
      make(
        "div",
        "problem",
        text,
        ...(replay ? [button("", () => act({ verb: "replay", name: replay }), "Replay this path")] : []),
      ),
  );
  rules.forEach(({ settings }, id) =>
    fill(
      settings,
      controls.settings[id] ?? [],
      ({ kind, name }) => [kind, name],
      (setting) => control(setting, act),
      showSetting,
    ),
  );
}

/**
 * @param {Setting} setting
 * @param {(action: Action) => void} act
 */
function control({ kind, name, negated = false, choices = [] }, act) {
  /** @param {string} value */
  const set = (value) => act({ verb: "set", name, value });
  /** @type {HTMLButtonElement | HTMLInputElement | HTMLSelectElement} */
  let element;
  if (kind === "condition") {
    element = button("", () => {
      const becomesTrue = element.ariaPressed !== "true";
      set(String(becomesTrue !== negated));
    });
  } else if (kind === "time") {
    element = make("input");
  } else {
    element = make("select", "", ...choices.map((choice) => make("option", "", choice)));
  }
  element.addEventListener("change", () => set(element.value));
  element.title = `The ${kind} ${negated ? "!" : ""}${name}`;
  element.ariaLabel = element.title;
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {Setting} setting
 */
function showSetting(element, { value, negated = false }) {
  if (element instanceof HTMLButtonElement) {
    element.ariaPressed = String((value === "true") !== negated);
    setText(element, `is ${element.ariaPressed}`);
  } else if (
    (element instanceof HTMLInputElement || element instanceof HTMLSelectElement) &&
    element.dataset.value !== value
  ) {
    // The value is set only when it has changed, since the user may be typing.
    element.value = value;
    element.dataset.value = value;
  }
}
