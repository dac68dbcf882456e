import { buffer } from "node:stream/consumers";
import { startOrigin } from "@selvedge/testing";

const refuse = (code, message) => Object.assign(new Error(message), { code });

/** As much of Cloudflare's API as a deployment needs, with the refusals that it documents. */
export async function startMockCloudflare() {
  const account = {
    uploads: [],
    workersDev: {},
    namespaces: [],
    routes: [],
    /** By host name: an address, or the Worker whose custom domain it is. */
    dns: {},
  };
  const { uploads, workersDev, namespaces, dns } = account;
  const latest = (script) => uploads.findLast((each) => each.script === script)?.metadata;

  async function receive(script, message) {
    const form = await message.formData();
    const metadata = JSON.parse(form.get("metadata"));
    const unknown = metadata.bindings.find(({ service }) => service && !latest(service));
    if (unknown) throw refuse(10_143, `No Worker ${unknown.service} to bind to`);
    uploads.push({ script, metadata, modules: [...form.keys()] });
    return { id: script, deployment_id: "0".repeat(32) };
  }

  function changesetOf(origins) {
    const having = (key) => origins.filter(({ hostname }) => dns[hostname]?.[key]);
    const updated = having("service").map((each) => ({
      ...each,
      id: each.hostname,
      modified: true,
    }));
    return { added: [], removed: [], updated, conflicting: having("address") };
  }

  function attach(service, { origins, override_existing_dns_record, override_existing_origin }) {
    const { updated, conflicting } = changesetOf(origins);
    if (conflicting[0] && !override_existing_dns_record) throw refuse(100_117, "It has a record");
    if (updated[0] && !override_existing_origin) throw refuse(100_116, "It is in use");
    for (const { hostname } of origins) dns[hostname] = { service };
    return [];
  }

  async function answerFor(script, method, part, message) {
    if (method === "PUT" && !part) return receive(script, message);
    if (part === "assets-upload-session") return { jwt: "a.e30.c", buckets: [] };
    if (part === "subdomain") {
      if (method === "POST") workersDev[script] = (await message.json()).enabled;
      return { enabled: workersDev[script] ?? false, previews_enabled: false };
    }
    if (part === "routes" && method === "PUT") account.routes = await message.json();
    if (part.endsWith("routes")) return account.routes;
    if (part === "domains/changeset") return changesetOf(await message.json());
    if (part === "domains/records") return attach(script, await message.json());
    if (part === "settings" && latest(script)) return latest(script);
    if (method === "GET") throw refuse(10_007, "No such Worker");
    return {};
  }

  async function answer(method, path, message) {
    const [, script, part = ""] =
      /workers\/(?:scripts|services)\/([^/]+)(?:\/(.*))?$/.exec(path) ?? [];
    if (script) return answerFor(script, method, part, message);
    if (path.includes("domains/records/")) return dns[path.split("/").at(-1)];
    if (path.endsWith("kv/namespaces")) {
      if (method === "GET") return namespaces;
      const { title } = await message.json();
      if (namespaces.some((each) => each.title === title)) throw refuse(10_014, "It exists");
      namespaces.push({ id: `kv-${namespaces.length}`, title });
      return namespaces.at(-1);
    }
    if (path.endsWith("/zones")) return [{ id: "zone" }];
    if (/workers\/(scripts|routes)$/.test(path)) return [];
    return { subdomain: "example" };
  }

  const server = await startOrigin(async (req, res) => {
    const message = new Response(await buffer(req), { headers: req.headers });
    const { result = null, errors = [] } = await answer(
      req.method,
      req.url.split("?")[0],
      message,
    ).then(
      (result) => ({ result }),
      ({ code, message }) => ({ errors: [{ code, message }] }),
    );
    const status = errors[0]?.code === 10_007 ? 404 : 400;
    res.writeHead(errors[0] ? status : 200, { "content-type": "application/json" });
    res.end(JSON.stringify({ success: !errors[0], errors, messages: [], result }));
  });
  const env = {
    CLOUDFLARE_API_BASE_URL: `${server.url}/client/v4`,
    CLOUDFLARE_API_TOKEN: "mock",
    CLOUDFLARE_ACCOUNT_ID: "mock",
  };
  return Object.assign(account, { env, latest, close: server.close });
}
