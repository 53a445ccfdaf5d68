// The timeline, with a lane for each region.

/** @import { View } from "./view.js" */
import { byId, coloured, fill, make, setText } from "./dom.js";

export const scrubber = /** @type {HTMLInputElement} */ (byId("scrubber"));

/**
 * @param {View} view
 * @param {boolean} paused
 */
export function showTimeline({ timeline, ended, controls }, paused) {
  const footer = /** @type {HTMLElement} */ (document.querySelector("footer"));
  footer.hidden = !timeline;
  if (!timeline) {
    return;
  }
  const { from, to, at, labels, lost } = timeline;
  const stands = ended || Boolean(controls);
  /** @param {number} length */
  const share = (length) => `${(100 * length) / (to - from)}%`;
  const resume = stands ? "To the end" : "Go live";
  setText(byId("pause"), paused ? resume : "Pause");
  byId("pause").toggleAttribute("disabled", stands && !paused);
  ["from", "at", "to"].forEach((id, i) => setText(byId(id), labels[i]));
  setText(byId("lost"), lost ? `The first ${lost} steps have been dropped, to bound memory.` : "");
  if (!scrubber.matches(":active")) {
    scrubber.valueAsNumber = (Number(scrubber.max) * (at - from)) / (to - from);
  }
  scrubber.ariaValueText = labels[1];
  fill(
    byId("lanes"),
    timeline.lanes,
    ({ name }, i) => [name, i],
    ({ name }) => make("div", "lane", make("span", "", name), make("div", "stays")),
    (lane, { stays = [] }) =>
      fill(
        lane.children[1],
        stays,
        (stay, i) => [stay.state, stay.name, i && stay.from],
        ({ name, state }) => coloured(make("div", "", make("span", "", name)), state),
        (bar, stay) => {
          bar.style.left = share(stay.from - from);
          bar.style.width = share(stay.to - stay.from);
        },
      ),
  );
}
