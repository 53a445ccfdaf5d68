// Measures fsmdebug watch on 1,000 entities, with its page open in Chromium: node testdata/page/bench.mjs

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { launch, repository, start } from "./drive.mjs";

const swarm = join(repository, "testdata/page/swarm");
const browser = await launch();

/** @param {...string} args */
async function watch(...args) {
  const { page, child, stop } = await start(browser, swarm, ["watch", "go", "run", ".", ...args]);
  const lags = await page.evaluateHandle(() => {
    /** @type {number[]} how old each stamp was when the browser had drawn it */
    const all = [];
    new MutationObserver((changes) => {
      const stamps = changes
        .flatMap((change) => [...change.addedNodes])
        .flatMap((node) => /at=(\d{13})/.exec(node.textContent ?? "")?.[1] ?? []);
      requestAnimationFrame(() => all.push(...stamps.map((stamp) => Date.now() - Number(stamp))));
    }).observe(document.querySelector("#steps") ?? document, { childList: true });
    return all;
  });
  const peak = () =>
    Math.round(Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))?.[1]) / 1024);
  const report = String(await once(child.stdout, "data")).trim();
  await page.getByText("The game has ended").waitFor();
  const result = {
    report,
    lags: (await lags.jsonValue()).sort((a, b) => a - b),
    megabytes: peak(),
    notes: await page.locator("#notes").innerText(),
  };
  await stop();
  await page.close();
  return result;
}

console.log("shipped:", String(execFileSync("go", ["run", ".", "-frames", "1800"], { cwd: swarm })).trim());
const { report, lags } = await watch("-frames", "1800");
console.log("watched:", report);
console.log(
  `the page is ${lags[lags.length >> 1]} ms behind, and ${lags[Math.floor(lags.length * 0.99)]} ms at the 99th percentile`,
);
for (const minutes of [10, 60]) {
  const { report, megabytes, notes } = await watch("-paced=false", "-frames", String(minutes * 3600));
  console.log(
    `${minutes} minutes of frames, as fast as they go: fsmdebug peaks at ${megabytes} MB; ${report} ${notes}`,
  );
}
await browser.close();
