import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { startOrigin, temporaryFolder } from "@selvedge/testing";

/** nginx from PATH as one process, with `proxy_cache` and its access log on. */
export async function startNginx(origin: string) {
  const folder = temporaryFolder();
  const { url, close } = await startOrigin(() => {});
  await close();
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
  await writeFile(
    join(folder.path, "nginx.conf"),
    `daemon off; master_process off; pid nginx.pid; error_log stderr;
    ${process.getuid?.() === 0 ? "user root;" : ""}
    events {}
    http {
      access_log access.log combined buffer=64k; sendfile on; keepalive_requests 1000000;
      ${temporary.map((name) => `${name}_temp_path ${name};`).join(" ")}
      proxy_cache_path cache keys_zone=files:8m inactive=1h;
      server { listen ${new URL(url).host}; location / { proxy_pass ${origin}; proxy_cache files; } }
    }`,
  );
  const nginx = spawn("nginx", ["-p", folder.path, "-c", "nginx.conf"], { stdio: "inherit" });
  await once(nginx, "spawn");
  while (nginx.exitCode === null && !(await fetch(url, { method: "HEAD" }).catch(() => false))) {
    await setTimeout(50);
  }
  return {
    url,
    pid: nginx.pid,
    async [Symbol.asyncDispose]() {
      if (nginx.kill()) await once(nginx, "exit");
      await folder.remove();
    },
  };
}
