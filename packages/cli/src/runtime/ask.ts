import { once } from "node:events";
import { type IncomingMessage, type RequestOptions, request } from "node:http";

/** Posts to a private socket, and rejects unless the answer is a success. */
export async function ask(
  socketPath: string,
  path: string,
  { body, ...options }: RequestOptions & { body?: string } = {},
): Promise<IncomingMessage> {
  const call = request({ socketPath, path, method: "POST", agent: false, ...options }).end(body);
  // An error after the head reaches whoever reads the body.
  call.on("error", () => {});
  const [reply] = (await once(call, "response")) as [IncomingMessage];
  if (reply.statusCode && reply.statusCode < 300) return reply;
  throw new Error(`${path} answered ${reply.statusCode}: ${(await reply.toArray()).join("")}`);
}
