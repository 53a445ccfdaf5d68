// What a user does with fsmdebug's page, in a real browser: node --test testdata/page/page.test.mjs

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch, repository, start } from "./drive.mjs";

/** @import { Page } from "playwright-core" */

const browser = await launch();
const scratch = mkdtempSync(join(tmpdir(), "page"));
writeFileSync(join(scratch, "go.mod"), "module game\n\ngo 1.22\n");
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/**
 * @param {import("node:test").TestContext} t
 * @param {string} cwd
 * @param {...string} args
 */
async function open(t, cwd, ...args) {
  const { page, faults, stop } = await start(browser, cwd, args);
  page.setDefaultTimeout(90_000);
  t.after(async () => {
    await stop();
    await page.close();
    assert.deepEqual(faults, []);
  });
  return { page, stop };
}

/** @type {(page: Page, selector: string, text?: string | RegExp) => Promise<void>} */
const see = (page, selector, text) =>
  page.locator(selector, { hasText: text }).first().waitFor({ state: "attached" });

/** @type {(page: Page, name: string) => Promise<void>} */
const isActive = (page, name) => see(page, `.active[data-state="${name}"]`);

/** @type {(page: Page, name: string | RegExp) => Promise<void>} */
const click = (page, name) => page.getByRole("button", { name }).first().click();

test("a finished fight can be scrubbed, and a stuck state says why", async (t) => {
  const { page } = await open(t, repository, "watch", "go", "run", "./example/boss");
  await see(page, "#status", "The game has ended, with status 0");
  await isActive(page, "Dead");
  assert.deepEqual(await page.locator(".lane > span").allTextContents(), [
    "Moves",
    "Temper",
    "Skin",
    "Speech",
  ]);

  await page.locator("#scrubber").fill("985");
  await isActive(page, "Fallen");
  await see(page, '[data-state="Dying"] .standing', "needs Silent");
  await see(page, '[data-state="Speaking"] .standing', "waits for Spoke");

  await page.keyboard.press("ArrowLeft");
  await isActive(page, "Falling");
  await see(page, "#curves path");
  await page.locator("#scrubber").fill("10");
  await see(page, '[data-state="Calm"] .refused', "false");
  await page.locator('[data-state="Stalking"] .rule').hover();
  assert.equal(await page.locator("#curves .pointed").count(), 2);
});

test("a recording of the arena has its crowd, its stack and its buffer", async (t) => {
  const recording = join(scratch, "arena.rec");
  execFileSync("fsmdebug", ["trace", "-q", "-o", recording, "go", "run", "./example/arena/cmd/replay"], {
    cwd: repository,
  });
  const { page } = await open(t, repository, "open", recording);
  await see(page, "#instances button", "#30");
  await page.locator("#scrubber").fill("0");
  await see(page, "#machines .type", /EnemyBrain\s*\d+/);
  await click(page, /^Match/);
  await click(page, /push Paused/);
  await see(page, "#stack li", "Playing");
});

test("a running game goes on while the view is paused, and the page says when fsmdebug has gone", async (t) => {
  const { page, stop } = await open(
    t,
    join(repository, "testdata/page/swarm"),
    "watch",
    "go",
    "run",
    ".",
    "-frames",
    "36000",
  );
  await see(page, "#machines .type", "1000");
  await see(page, "#unlisted", "800 more");
  await page.keyboard.press("Space");
  await see(page, "#status", "paused");
  const at = await page.locator("#at").textContent();
  const steps = await page.locator("#steps button").count();
  await page.waitForFunction((n) => document.querySelectorAll("#steps button").length > n, steps);
  assert.equal(await page.locator("#at").textContent(), at);
  await page.keyboard.press("]");
  await see(page, '#instances [aria-pressed="true"]', /^#2\D/);
  await stop();
  await see(page, "#status", "fsmdebug has stopped");
});

const sketch = `package game

//fsm:machine Guard
//fsm:events Event
//fsm:context g *Unwritten
//fsm:never Fleeing
//fsm:partial
type State uint8

const (
	//fsm:initial
	//fsm:enter say("<img src=x onerror=alert(1)>")
	//fsm:on Noise if g.awake() -> g.decide() of Searching, Fighting
	Idle State = iota

	//fsm:after g.patience -> Idle
	//fsm:buffer Noise for 2s
	Searching

	//fsm:after 3s -> Fleeing
	Fighting

	//fsm:final
	Fleeing
)

type Event uint8

const Noise Event = 0
`;

test("a machine can be played before its Go exists", async (t) => {
  const save = (/** @type {string} */ text) => writeFileSync(join(scratch, "guard.go"), text);
  save(sketch);
  const { page } = await open(t, scratch, "sim");
  await see(page, ".hook", "<img src=x onerror=alert(1)>");
  assert.equal(await page.locator("#chart img").count(), 0);

  await click(page, /^Noise$/);
  await see(page, "#steps", "g.awake() is false in Idle");
  await click(page, "The condition g.awake()");
  await page.keyboard.press("1");
  await isActive(page, "Searching");
  await page.keyboard.press("1");
  await see(page, "#buffer li", "Noise, for 2s more");
  await page.getByLabel("The time g.patience").fill("soon");
  await page.keyboard.press("Tab");
  await see(page, "#refusal", '"soon" is no time');
  await page.getByLabel("The time g.patience").fill("1.5s");
  await page.keyboard.press("Tab");
  await page.getByLabel(/The target/).selectOption("Fighting");
  await click(page, "Next timer, in 1.5s");
  await isActive(page, "Fighting"); // by the buffered event
  await page.keyboard.press("u");
  await isActive(page, "Searching");

  save(sketch.replace("//fsm:final", "//fsm:finl"));
  await see(page, "#notes", "unknown directive //fsm:finl");
  await isActive(page, "Searching");
  save(sketch.replace("after 3s", "after 4s"));
  await see(page, '[data-state="Fighting"] .rule', "after 4s");
  await isActive(page, "Searching");

  await click(page, "Replay this path");
  await isActive(page, "Fleeing");
  await page.keyboard.press("ArrowLeft");
  await isActive(page, "Fighting");
});

test("200 states fit the page's width, in light and dark", async (t) => {
  const groups = Array.from(
    { length: 20 },
    (_, g) =>
      `${g ? "" : "//fsm:initial\n"}//fsm:on Leave -> Group${(g + 1) % 20}\nGroup${g} State = ${10 * g}\n` +
      Array.from(
        { length: 9 },
        (_, i) =>
          `${i ? "" : "//fsm:initial\n"}//fsm:in Group${g}\n//fsm:after 1s -> Part${g}x${(i + 1) % 9}\nPart${g}x${i} State = ${10 * g + i + 1}\n`,
      ).join(""),
  );
  writeFileSync(
    join(scratch, "guard.go"),
    `package game\n//fsm:machine Large\n//fsm:events Event\ntype State int\nconst (\n${groups.join("")})\ntype Event int\nconst Leave Event = 0\n`,
  );
  const { page } = await open(t, scratch, "sim");
  await see(page, "#chart.compact");
  await page.getByLabel("Force a state").selectOption("Part19x8");
  await isActive(page, "Part19x8");
  const [main, leaf] = [
    await page.locator("main").boundingBox(),
    await page.locator(".leaf.active").boundingBox(),
  ];
  assert.ok(
    main && leaf && leaf.y >= main.y && leaf.y + leaf.height <= main.y + main.height + 1,
    "the active leaf is scrolled into view",
  );
  assert.ok(await page.locator("main").evaluate((element) => element.scrollWidth <= element.clientWidth));
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await click(page, "Theme");
  assert.notEqual(await background(), light);
});
