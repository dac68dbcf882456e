import { appendFile } from "node:fs/promises";
import { resolve } from "node:path";
import type { AccessEntry } from "@selvedge/contract/supervisor";
import type { Project } from "../project.ts";
import { logWriter, type OnLog } from "./log.ts";

const ACCESS_LINE = /^\{"time":"[^"]*","level":"info","event":"request",/;

/** Takes the gateways' log lines: requests go where `access_log` says, and the rest to `onLog`. */
export async function openAccessLog({ config, folder }: Project, onLog: OnLog): Promise<OnLog> {
  if (typeof config.access_log !== "object") return onLog;
  const { format, path } = config.access_log;
  const file = path && resolve(folder, path);
  // A path that cannot be written is refused now. Later failures only lose lines.
  if (file) await appendFile(file, "", { mode: 0o640 });
  const write = file ? logWriter(file) : onLog;
  return (line) => {
    if (!ACCESS_LINE.test(line)) onLog(line);
    else if (format === "json") write(line);
    // A gateway that is killed can leave half a line.
    else if (line.endsWith('"}')) write(combined(JSON.parse(line)));
  };
}

/** The NCSA combined format, as nginx writes it. */
function combined(entry: AccessEntry & { time: string }): string {
  const { ip, method, path, protocol = "HTTP/1.1", status, bytes = 0 } = entry;
  const [, day, month, year, clock] = new Date(entry.time).toUTCString().split(" ");
  const time = `[${day}/${month}/${year}:${clock} +0000]`;
  const request = quoted(`${method} ${path} ${protocol}`);
  const sender = `${quoted(entry.referer)} ${quoted(entry.user_agent)}`;
  return `${ip} - - ${time} ${request} ${status} ${bytes} ${sender}`;
}

/** Nothing that a visitor sends can end its field or its line. */
function quoted(text: string | undefined): string {
  const escaped = (run: string) =>
    Buffer.from(run).toString("hex").toUpperCase().replace(/../g, "\\x$&");
  return `"${text?.replace(/[^ !#-[\]-~]+/g, escaped) || "-"}"`;
}
