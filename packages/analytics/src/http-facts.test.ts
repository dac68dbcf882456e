import { expect, test } from "vitest";
import { contentTypeName } from "./http-facts.ts";
import { describeUserAgent } from "./user-agent.ts";

test.each([
  ["Text/HTML; charset=utf-8", "html"],
  ["application/javascript", "js"],
  ["application/ld+json", "json"],
  ["image/svg+xml", "svg"],
  ["application/x-font-woff", "woff"],
  ["constructor", "constructor"],
  [null, "empty"],
])("names the content type %s", (header, name) => {
  expect(contentTypeName(header)).toBe(name);
});

test.each([
  [
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) Chrome/140.0 Safari/537.36 Edg/140.0",
    "desktop",
    "Edge",
    "Windows",
  ],
  [
    "Mozilla/5.0 (Linux; Android 15; Pixel 9) Chrome/140.0 Mobile Safari/537.36",
    "mobile",
    "Chrome",
    "Android",
  ],
  [
    "Mozilla/5.0 (Linux; Android 15; SM-X710) SamsungBrowser/27.0 Chrome/125.0 Safari/537.36",
    "tablet",
    "Samsung Internet",
    "Android",
  ],
  [
    "Mozilla/5.0 (iPad; CPU OS 18_0 like Mac OS X) FxiOS/140.0 Mobile/15E148 Safari/605.1.15",
    "tablet",
    "Firefox",
    "iOS",
  ],
  [
    "Mozilla/5.0 (Linux; Android 12; CUBOT P60) Chrome/140.0 Mobile Safari/537.36",
    "mobile",
    "Chrome",
    "Android",
  ],
  ["Mozilla/5.0 (compatible; Googlebot/2.1)", "desktop", "Bot", "Other"],
  [null, "desktop", "Other", "Other"],
])("describes the agent %s", (header, device, browser, os) => {
  expect(describeUserAgent(header)).toEqual({ device, browser, os });
});
