import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { request } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { CLI, runCli, spawnServer, temporaryFolder } from "@selvedge/testing";
import { stringify } from "smol-toml";
import { onTestFinished } from "vitest";

export const TOKEN = "the-admin-token";
export const CUSTOM_RULES = "Z/rulesets/phases/http_request_firewall_custom/entrypoint";

export const blocking = (path) => ({
  rules: [{ action: "block", expression: `http.request.uri.path eq "${path}"` }],
});

/** A folder with a `selvedge.toml`, in which the real command runs until the test ends. */
export function install(settings = {}) {
  const home = temporaryFolder();
  onTestFinished(home.remove);
  const options = { cwd: home.path, env: { SELVEDGE_TOKEN: TOKEN } };
  const path = (...parts) => join(home.path, ...parts);
  const configure = (changes = {}) =>
    writeFileSync(
      path("selvedge.toml"),
      stringify({ port: 0, data: "data", gateways: 1, ...settings, ...changes }),
    );
  configure();
  return {
    path,
    configure,
    cli: (...args) => runCli(args, options),
    /** `script` is a shell command, in which "$@" is `selvedge start`. */
    async start(script = 'exec "$@"', flags = []) {
      const command = ["bash", "-c", script, "bash", process.execPath, CLI, "start", ...flags];
      const server = await spawnServer(command, options);
      onTestFinished(() => server.stop("SIGKILL"));
      return { ...server, api: apiOf(server.url) };
    },
  };
}

export function apiOf(url) {
  let zone = "";
  return async function api(method, path, body?) {
    if (path.startsWith("Z")) zone ||= `/zones/${(await api("GET", "/zones")).result[0].id}`;
    const isText = typeof body === "string";
    const response = await fetch(`${url}/client/v4${path.replace(/^Z/, zone)}`, {
      method,
      body: isText ? body : JSON.stringify(body),
      headers: {
        authorization: `Bearer ${TOKEN}`,
        "content-type": isText ? "text/plain" : "application/json",
      },
    });
    const reply = await response.text();
    return { status: response.status, text: reply, ...(reply[0] === "{" && JSON.parse(reply)) };
  };
}

/** One request. By default it has a connection of its own. */
export async function send(url, options = {}, open = request) {
  const [response] = await once(open(url, { agent: false, ...options }).end(), "response");
  const { statusCode: status, headers } = response;
  return { status, headers, text: await text(response) };
}

/** Sends bytes, and gives all that comes back. `error` is set if the connection was reset. */
export async function exchange(url, bytes) {
  const socket = connect(Number(new URL(url).port), "127.0.0.1");
  const outcome = { text: "", error: undefined };
  socket.on("data", (chunk) => (outcome.text += chunk));
  socket.on("error", ({ code }) => (outcome.error = code));
  socket.write(bytes);
  await new Promise((resolve) => socket.on("close", resolve));
  return outcome;
}
