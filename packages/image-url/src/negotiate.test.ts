import { describe, expect, it } from "vitest";
import { negotiate } from "./negotiate.ts";
import { parseOptions } from "./options.ts";

const settle = (options: string, headers: Record<string, string> = {}) =>
  negotiate(parseOptions(options), new Headers(headers));

describe("negotiate", () => {
  it.each([
    ["image/avif,image/webp,image/apng,*/*;q=0.8", ["avif", "webp"]],
    ["Image/WebP;q=0.5, image/avif;q=0", ["webp"]],
    ["image/*,*/*", undefined],
  ])("follows Accept: %s", (accept, formats) => {
    expect(settle("f=auto", { accept })).toEqual({ transform: { formats }, vary: ["Accept"] });
  });

  it.each([
    ["w=auto", { "sec-ch-viewport-width": "768" }, 768],
    ["w=auto", { "sec-ch-viewport-width": "769" }, 960],
    ["w=auto", { "sec-ch-viewport-width": "5000" }, 1200],
    ["w=auto", { "sec-ch-viewport-width": "wide", "user-agent": "Mozilla/5.0 (iPhone)" }, 768],
    ["w=auto,dpr=2", {}, 2400],
    ["w=(m=auto,mb=300,dt=900)", { "user-agent": "Android" }, 300],
    ["w=(mode=auto,bp=(900,100,500))", { "sec-ch-viewport-width": "400" }, 500],
  ])("picks a width for %s with %o", (options, headers, width) => {
    expect(settle(options, headers)).toEqual({
      transform: { width },
      vary: ["Sec-CH-Viewport-Width", "User-Agent"],
    });
  });

  it.each([
    [{}, 90],
    [{ rtt: "150", downlink: "5", ect: "4g" }, 90],
    [{ rtt: "175" }, 30],
    [{ downlink: "4.9" }, 30],
    [{ ect: "3g" }, 30],
    [{ "save-data": "on" }, 30],
  ])("picks a quality for %o", (headers, quality) => {
    expect(settle("q=90,scq=30", headers).transform.quality).toBe(quality);
  });

  it("varies on nothing when the URL says it all", () => {
    expect(settle("w=5,f=webp", { accept: "image/avif" }).vary).toEqual([]);
  });
});
