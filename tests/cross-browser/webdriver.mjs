// As much of a WebDriver client as the tests need, for the browsers that Playwright cannot drive as installed.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export async function startSession({ driver, capabilities }) {
  const port = await freePort();
  const child = spawn(driver, [`--port=${port}`], { stdio: "ignore" });
  async function send(method, path, body) {
    const headers = { "content-type": "application/json" };
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, headers, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  }

  let session;
  try {
    while (!(await send("GET", "/status").catch(() => false))) {
      if (child.exitCode !== null) throw new Error(`${driver} ended with code ${child.exitCode}`);
      await sleep(100);
    }
    const alwaysMatch = { ...capabilities, timeouts: { script: 120_000 } };
    session = await send("POST", "/session", { capabilities: { alwaysMatch } });
  } catch (error) {
    child.kill();
    throw error;
  }
  const post = (path, body) => send("POST", `/session/${session.sessionId}${path}`, body);
  return {
    name: `${session.capabilities.browserName} ${session.capabilities.browserVersion}`,
    goto: (url) => post("/url", { url }),
    /** Through `eval`, so that the function runs in the page's own realm and not in the driver's sandbox. */
    evaluate: (action, ...args) =>
      post("/execute/sync", {
        script: "return window.eval(arguments[0])",
        args: [`(${action})(...${JSON.stringify(args)})`],
      }),
    perform: (source) => post("/actions", { actions: [{ id: source.type, ...source }] }),
    close: () => send("DELETE", `/session/${session.sessionId}`).finally(() => child.kill()),
  };
}
