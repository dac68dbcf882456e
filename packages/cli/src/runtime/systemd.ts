import { execFile } from "node:child_process";
import { join } from "node:path";

export interface Service {
  /** The program and its arguments, up to the flags of `start`. */
  command: string[];
  config: string;
  user: string;
  /** The default is a folder that systemd makes. */
  data: string | undefined;
  /** Folders that it writes beyond systemd's own. */
  writable: string[];
  path: string;
}

export const SERVICE_DATA = "/var/lib/selvedge";

/** A unit that runs Selvedge unprivileged, and is active only once Selvedge serves. */
export function systemdUnit({ command, config, user, data, writable, path }: Service): string {
  const start = [...command, "--config", config, "--data", data ?? SERVICE_DATA];
  const paths = [...(data ? [data] : []), ...writable].map(
    (each) => `ReadWritePaths=${quoted(each)}\n`,
  );
  return `[Unit]
Description=Selvedge
Wants=network-online.target
After=network-online.target

[Service]
Type=notify
NotifyAccess=all
ExecStart=${start.map((word) => quoted(word).replaceAll("$", "$$$$")).join(" ")}
ExecReload=/bin/kill -HUP $MAINPID
# The CLI stops the other processes, in order.
KillMode=mixed
OOMPolicy=continue
Restart=on-failure
RestartSec=2
LimitNOFILE=524288

User=${user}
AmbientCapabilities=CAP_NET_BIND_SERVICE
CapabilityBoundingSet=CAP_NET_BIND_SERVICE
NoNewPrivileges=yes
ProtectSystem=strict
ProtectHome=read-only
PrivateDevices=yes
PrivateTmp=yes
ProtectKernelTunables=yes
ProtectKernelModules=yes
ProtectControlGroups=yes
RestrictSUIDSGID=yes
StateDirectory=selvedge
StateDirectoryMode=0700
RuntimeDirectory=selvedge
CacheDirectory=selvedge
LogsDirectory=selvedge
${paths.join("")}
Environment=${quoted(`PATH=${path}`)} NODE_COMPILE_CACHE=/var/cache/selvedge
# SELVEDGE_TOKEN, and the secrets that the configuration names.
EnvironmentFile=-${join(config, "../selvedge.env").replaceAll("%", "%%")}

[Install]
WantedBy=multi-user.target
`;
}

/** Tells systemd, if that started us, that the site is served. Node cannot send its datagram. */
export function notifyReady(): void {
  if (!process.env.NOTIFY_SOCKET) return;
  execFile("systemd-notify", ["--ready"], (error) => error && console.warn(error.message));
}

function quoted(word: string): string {
  return /^[\w./:=@+-]+$/.test(word) ? word : JSON.stringify(word).replaceAll("%", "%%");
}
