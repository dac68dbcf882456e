import { expect, test } from "vitest";
import { completeCloudflareDocument } from "./cloudflare.ts";

test("Cloudflare's document gains GraphQL, and a tag for each operation's product", () => {
  const scripts = "/accounts/{account_id}/workers/scripts";
  const paths = { [scripts]: { parameters: [], get: { tags: ["Script"] } }, "/user": { get: {} } };
  expect(completeCloudflareDocument({ paths }).paths).toEqual({
    "/graphql": { post: expect.objectContaining({ tags: ["Analytics"] }) },
    [scripts]: { parameters: [], get: { tags: ["workers", "Script"] } },
    "/user": { get: {} },
  });
});
