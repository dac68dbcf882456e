import { createHash } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { Host, OWNER } from "./servers.ts";

/** Apache's mod_dav behind a Selvedge. Anybody may read `/public/`; all else needs the owner. */
export function startWebDav() {
  return Host.start(async (host) => {
    const root = host.path("www/files");
    await mkdir(`${root}/public`, { recursive: true });
    const digest = createHash("sha1").update(OWNER.password).digest("base64");
    await writeFile(host.path("users"), `${OWNER.name}:{SHA}${digest}\n`);
    const origin = await host.apache(
      ["dav", "dav_fs", "auth_basic", "authn_core", "authn_file", "authz_user"],
      `DocumentRoot ${root}
      DavLockDB ${host.path("www/locks")}
      <Directory ${root}>
        Dav On
        AuthType Basic
        AuthName Files
        AuthUserFile ${host.path("users")}
        Require valid-user
      </Directory>
      <Directory ${root}/public>
        Require method GET
        Require valid-user
      </Directory>`,
    );
    return { ...(await host.selvedge(origin)), root, folder: host.path() };
  });
}
