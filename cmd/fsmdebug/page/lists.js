// The lists beside the chart: machines, the stack, the buffer and the steps.

/** @import { Query, View } from "./view.js" */
import { button, byId, coloured, fill, make, setText } from "./dom.js";

/**
 * @param {View} view
 * @param {Query} query
 * @param {(change: Query) => void} look
 */
export function showMachines(view, query, look) {
  const rows = (view.machines ?? []).flatMap(({ key, name, live, counts }) => [
    { key, name, count: live, state: /** @type {number | undefined} */ (undefined) },
    ...(key === view.machine && !view.controls ? (counts ?? []).map((tally) => ({ key, ...tally })) : []),
  ]);
  fill(
    byId("machines"),
    rows,
    ({ key, state, name }) => [key, state, name],
    ({ key, name, state }) => {
      const parts = [make("span", "", name), make("span", "count")];
      const row =
        state === undefined
          ? button("type", () => look({ machine: key, in: undefined }), ...parts)
          : button(
              "tally",
              () => look({ in: row.ariaPressed === "true" ? undefined : state }),
              coloured(make("span", "dot"), state),
              ...parts,
            );
      row.title = state === undefined ? key : `List only those in ${name}`;
      return row;
    },
    (row, { key, state, count }) => {
      row.ariaPressed = String(state === undefined ? key === view.machine : state === query.in);
      setText(row.querySelector(".count") ?? row, view.controls ? "" : String(count));
    },
  );

  const instances = view.controls ? [] : (view.instances ?? []);
  byId("instances-title").hidden = instances.length === 0;
  fill(
    byId("instances"),
    instances,
    ({ number }) => number,
    ({ number }) =>
      button(
        "",
        () => look({ instance: number }),
        make("b", "", `#${number}`),
        make("span"),
        make("span", "count"),
      ),
    (row, { number, leaves, absent }) => {
      row.ariaPressed = String(number === view.instance);
      row.className = absent ? "absent" : "";
      row.title = leaves;
      setText(row.children[1], leaves);
      setText(row.children[2], absent ?? "");
    },
  );
  setText(
    byId("unlisted"),
    view.unlisted ? `and ${view.unlisted} more: choose a state to narrow the list` : "",
  );
}

/** The step that the list was last scrolled to. */
let scrolledTo = "";

/**
 * @param {View} view
 * @param {(change: Query) => void} look
 */
export function showDetails(view, look) {
  for (const name of /** @type {const} */ (["stack", "buffer"])) {
    fill(
      byId(name),
      view.scene?.[name] ?? [],
      (_, i) => i,
      () => make("li"),
      setText,
    );
  }
  const list = byId("steps");
  const steps = view.steps ?? [];
  const current = steps.findLast(({ step }) => step <= (view.timeline?.step ?? 0));
  fill(
    list,
    steps,
    (step) => step,
    ({ step, time, lines }) =>
      button(
        "",
        () => look({ step }),
        make("time", "", time),
        ...lines.map(({ tone, text, place = "" }) => {
          const where = make("span", "", place.replace(/.*[/\\]/, ""));
          where.title = place;
          return make("div", `line ${tone}`, text, " ", where);
        }),
      ),
    (row, step) => {
      row.ariaCurrent = String(step === current);
      row.classList.toggle("later", step.step > (current?.step ?? -1));
    },
  );
  const row = list.querySelector('[aria-current="true"]');
  const name = JSON.stringify([view.machine, view.instance, current?.step]);
  if (row instanceof HTMLElement && name !== scrolledTo) {
    scrolledTo = name;
    list.scrollTop = row.offsetTop + row.offsetHeight - (list.clientHeight * 2) / 3;
  }
}
