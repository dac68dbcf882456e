import { env } from "cloudflare:workers";
import { CodeMode, dynamicWorkerSandbox } from "selvedge/codemode";
import spec from "./library.json" with { type: "json" };

const codeMode = new CodeMode({
  sandbox: dynamicWorkerSandbox(env.LOADER),
  apis: {
    library: { spec, baseUrl: env.API_URL, credential: { type: "bearer", token: env.API_TOKEN } },
  },
});

// Anyone who reaches this Worker can use the API: authenticate them before you deploy it.
export default { fetch: (request: Request) => codeMode.fetch(request, {}) };
