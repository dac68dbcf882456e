import { expect, it } from "vitest";
import { parseConfig } from "./parse.ts";
import { hasOriginsInZone } from "./site.ts";

const routes = ["example.com", "example.org"].map((zone) => ({
  pattern: `*${zone}/*`,
  zone_name: zone,
}));

it.each([
  [{}, true],
  [{ origin: "https://origin.example.com" }, true],
  [{ origin: "https://notexample.com" }, false],
  [{ origin: "https://example.org" }, false],
  [{ origins: { shop: { urls: ["https://shop.example.net"] } } }, false],
])("%j has its origins in the zone of www.example.com: %s", (origins, expected) => {
  const config = parseConfig({ ...origins, deploy: { routes } }, "test");
  expect(hasOriginsInZone(config, "www.example.com")).toBe(expected);
});
