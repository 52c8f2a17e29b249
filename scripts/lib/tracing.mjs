// Times the tasks of a page's main thread, from Chromium's own trace.

/**
 * Gives the page `startTrace()`, and `endTrace()`, which resolves to the longest task's milliseconds by the clock and on
 * the processor. The first includes waiting for a core, which a software GPU takes much of.
 */
export async function offerTracing(browser, page) {
  await page.exposeFunction("startTrace", () => browser.startTracing(page, { categories: ["toplevel"] }));
  await page.exposeFunction("endTrace", async () => {
    const { traceEvents } = JSON.parse(await browser.stopTracing());
    const threadOf = ({ pid, tid }) => `${pid}:${tid}`;
    const main = new Set(traceEvents.filter(({ args }) => args?.name === "CrRendererMain").map(threadOf));
    const tasks = traceEvents.filter((event) => event.dur && main.has(threadOf(event)));
    if (tasks.length === 0) throw new Error("the trace has no task of the main thread");
    return ["dur", "tdur"].map((key) => tasks.reduce((most, task) => Math.max(most, task[key] ?? 0), 0) / 1000);
  });
}
