// Running other programs.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
const isWindows = process.platform === "win32";

/** Ends the script with one line that says what is missing. */
export function stop(message) {
  console.error(`raypick: ${message}`);
  process.exit(1);
}

function settingsFor(program, { env, ...options } = {}) {
  // On Windows, npm and its programs are batch files.
  const shell = isWindows && !/\.exe$/.test(program) && !["cargo", "rustup"].includes(program);
  return { cwd: root, stdio: "inherit", shell, env: { ...process.env, ...env }, ...options };
}

/** Returns whether the program succeeded. */
export const attempt = (program, args, options) => spawnSync(program, args, settingsFor(program, options)).status === 0;

export function run(program, args, options) {
  if (!attempt(program, args, options)) stop(`failed: ${[program, ...args].join(" ")}`);
}

/** As `attempt`, beside other work. */
export const start = (program, args, options) =>
  new Promise((resolve) =>
    spawn(program, args, settingsFor(program, options))
      .on("error", () => resolve(false))
      .on("exit", (status) => resolve(status === 0)),
  );

/** As `start`, but what it prints comes all at once when it ends, so that it does not mix with other output. */
export async function startQuietly(program, args, options) {
  const child = spawn(program, args, settingsFor(program, { ...options, stdio: ["ignore", "pipe", "pipe"] }));
  const printed = [`\n$ ${[program, ...args].join(" ")}\n`];
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding("utf8").on("data", (text) => printed.push(text));
  const [status] = await once(child, "close").catch((error) => [printed.push(`${error.message}\n`)]);
  await new Promise((written) => process.stdout.write(printed.join(""), written));
  return status === 0;
}

/** What the program prints, or undefined if it fails. */
export function output(program, args) {
  const result = spawnSync(program, args, { cwd: root, encoding: "utf8", maxBuffer: 1 << 28 });
  return result.status === 0 ? result.stdout.trim() : undefined;
}

export const executable = (name) => (isWindows ? `${name}.exe` : name);

export function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** The first of these programs that is on the PATH. */
export const onPath = (...names) =>
  names
    .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, executable(name))))
    .find(isExecutable);

/** A program of one of the development dependencies. */
export const npmProgram = (name) => join(root, "node_modules", ".bin", name);
