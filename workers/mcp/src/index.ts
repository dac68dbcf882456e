import { WorkerEntrypoint } from "cloudflare:workers";

export default class extends WorkerEntrypoint {
  async ping(): Promise<void> {}

  override fetch(): Response {
    return new Response("Not found", { status: 404 });
  }
}
