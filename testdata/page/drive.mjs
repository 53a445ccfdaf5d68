// Starts fsmdebug, and opens its page in Chromium. Both must be on the PATH, and playwright-core on the NODE_PATH.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

export const repository = fileURLToPath(new URL("../..", import.meta.url));

/** @type {typeof import("playwright-core")} */
const { chromium } = createRequire(import.meta.url)("playwright-core");

export const launch = () =>
  chromium.launch({
    executablePath: execFileSync("which", ["chromium"]).toString().trim(),
    args: ["--disable-background-networking"],
  });

/**
 * @param {import("playwright-core").Browser} browser
 * @param {string} cwd
 * @param {string[]} args
 */
export async function start(browser, cwd, args) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const child = spawn("fsmdebug", args, { cwd });
  const exited = once(child, "exit");
  let said = "";
  /** @type {string} */
  const address = await new Promise((resolve, reject) => {
    child.stderr.on("data", (text) => /http:\S+/.exec((said += text))?.forEach(resolve));
    exited.then(() => reject(new Error(said)));
  });

  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on(
    "request",
    (request) => request.url().startsWith(address) || faults.push(`it fetched ${request.url()}`),
  );
  await page.goto(address);
  async function stop() {
    child.kill("SIGINT");
    await exited;
  }
  return { page, child, faults, stop };
}
