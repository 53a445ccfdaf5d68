// What the server and the page say to each other. gen/debug/view.go has the other side.

/**
 * @typedef {"plain" | "taken" | "refused" | "waiting" | "alarming"} Tone
 *
 * @typedef {object} Query What the page is looking at. The server chooses what is left out.
 * @property {string} [machine]
 * @property {number} [instance]
 * @property {number} [in] list only the machines that are in this state
 * @property {string} [chart] the version that the page has
 * @property {number} [step] look at the end of this step,
 * @property {number} [time] or at this place on the timeline, or else at the present
 * @property {number} [order] as an earlier view of that place had it
 * @property {number} [end] of the timeline's window
 * @property {number} [span] of the same
 *
 * @typedef {object} View
 * @property {string} status
 * @property {boolean} ended
 * @property {string[]} [notes]
 * @property {Cast[]} [machines]
 * @property {string} machine
 * @property {string} version
 * @property {State} [chart] unless the page has it
 * @property {{number: number, leaves: string, absent?: string}[]} [instances]
 * @property {number} unlisted
 * @property {number} instance
 * @property {number} order how far the story is, for the other machines
 * @property {Scene} [scene]
 * @property {Timeline} [timeline]
 * @property {{step: number, time: string, lines: {tone: Tone, text: string, place?: string}[]}[]} [steps]
 * @property {Controls} [controls] of a simulator
 *
 * @typedef {{state: number, name: string, count: number}} Count
 * @typedef {{key: string, name: string, live: number, counts?: Count[]}} Cast
 * @typedef {{index: number, name: string, place: string,
 *   marks?: string[], hooks?: string[], rules?: Rule[], children?: State[]}} State
 * @typedef {{id: number, text: string, place: string, targets?: number[]}} Rule
 *
 * @typedef {object} Scene One machine at one time.
 * @property {Record<number, string>} active each active state's timer, by index
 * @property {Record<number, {tone: Tone, text: string, fill?: number}>} rules by ID
 * @property {{rule?: number, from: number, to: number}[]} [arrows]
 * @property {string[]} [stack]
 * @property {string[]} [buffer]
 *
 * @typedef {object} Timeline
 * @property {number} first
 * @property {number} last
 * @property {number} from
 * @property {number} to
 * @property {number} at
 * @property {number} step
 * @property {[string, string, string]} labels of from, at and to
 * @property {{name: string, stays?: {from: number, to: number, state: number, name: string}[]}[]} lanes
 * @property {number} lost
 *
 * @typedef {object} Controls
 * @property {{name: string, taken: boolean}[]} [events]
 * @property {string[]} [hooks]
 * @property {Record<number, Setting[]>} settings by the rule's ID
 * @property {boolean} timed
 * @property {string} second
 * @property {string} next
 * @property {boolean} canUndo
 * @property {{text: string, replay?: string}[]} [problems]
 *
 * @typedef {{kind: "condition" | "time" | "target", name: string, value: string,
 *   negated?: boolean, choices?: string[]}} Setting
 * @typedef {{verb: "fire" | "force" | "hook" | "frames" | "next" | "set" | "replay" | "undo" | "reset",
 *   name?: string, value?: string}} Action
 */

/** The server has understood a request, and has turned it down. */
export class Refusal extends Error {}

/**
 * @param {string} path
 * @param {object} body
 */
async function post(path, body) {
  const response = await fetch(path, { method: "POST", body: JSON.stringify(body) });
  if (!response.ok) {
    throw new Refusal(await response.text());
  }
  return response.json();
}

/** @type {(query: Query) => Promise<View>} */
export const fetchView = (query) => post("view", query);

/** @type {(machine: string, action: Action) => Promise<void>} */
export const sendAction = (machine, action) => post("act", { machine, ...action });
