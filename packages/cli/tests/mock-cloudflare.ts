import { buffer } from "node:stream/consumers";
import { startOrigin } from "@selvedge/testing";

/** As much of Cloudflare's API as wrangler needs to deploy to an empty account. */
export async function startMockCloudflare() {
  const uploads = [];
  const workersDev = {};
  const namespaces = [];

  async function answer(method, path, message) {
    const [, script, part = ""] =
      /workers\/(?:scripts|services)\/([^/]+)(?:\/(.*))?$/.exec(path) ?? [];
    if (method === "PUT" && script && !part) {
      const form = await message.formData();
      const metadata = JSON.parse(form.get("metadata"));
      uploads.push({ script, metadata, modules: [...form.keys()] });
      return { id: script, deployment_id: "0".repeat(32) };
    }
    if (part === "subdomain") {
      if (method === "POST") workersDev[script] = (await message.json()).enabled;
      return { enabled: workersDev[script] ?? false, previews_enabled: false };
    }
    if (part === "assets-upload-session") return { jwt: "a.e30.c", buckets: [] };
    if (script && method === "GET") return undefined;
    if (path.endsWith("kv/namespaces")) {
      if (method === "GET") return namespaces;
      namespaces.push({ id: `kv-${namespaces.length}`, ...(await message.json()) });
      return namespaces.at(-1);
    }
    return path.endsWith("workers/scripts") ? [] : { subdomain: "example" };
  }

  const server = await startOrigin(async (req, res) => {
    const message = new Response(await buffer(req), { headers: req.headers });
    const result = await answer(req.method, req.url.split("?")[0], message);
    const errors = result ? [] : [{ code: 10_007, message: "No such Worker" }];
    res.writeHead(result ? 200 : 404, { "content-type": "application/json" });
    res.end(JSON.stringify({ success: !!result, errors, messages: [], result }));
  });
  const env = {
    CLOUDFLARE_API_BASE_URL: `${server.url}/client/v4`,
    CLOUDFLARE_API_TOKEN: "mock",
    CLOUDFLARE_ACCOUNT_ID: "mock",
  };
  return { env, uploads, workersDev, namespaces, close: server.close };
}
