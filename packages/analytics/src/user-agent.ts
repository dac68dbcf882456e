export interface Agent {
  device: "desktop" | "mobile" | "tablet";
  browser: string;
  os: string;
}

type Families = readonly (readonly [name: string, pattern: RegExp])[];

// The first match wins: most agents also claim to be the ones listed after them.
const BROWSERS: Families = [
  ["Bot", /bot\b(?! )|bot\/|crawler|spider|slurp/i],
  ["Edge", /\bEdg(?:e|A|iOS)?\//],
  ["Opera", /\b(?:OPR|Opera)\//],
  ["Samsung Internet", /SamsungBrowser\//],
  ["Firefox", /\b(?:Firefox|FxiOS)\//],
  ["Chrome", /(?:Chrome|Chromium|CriOS)\//],
  ["Safari", /\bSafari\//],
  ["Internet Explorer", /\bMSIE |Trident\//],
  ["curl", /^curl\//],
];

const SYSTEMS: Families = [
  ["Windows", /Windows/],
  ["iOS", /iPhone|iPad|iPod/],
  ["Android", /Android/],
  ["ChromeOS", /CrOS/],
  ["macOS", /Macintosh/],
  ["Linux", /Linux/],
];

function familyOf(families: Families, userAgent: string): string {
  return families.find(([, pattern]) => pattern.test(userAgent))?.[0] ?? "Other";
}

function deviceOf(userAgent: string): Agent["device"] {
  const android = userAgent.includes("Android");
  if (/iPad|Kindle|Silk\//.test(userAgent) || (android && !userAgent.includes("Mobi")))
    return "tablet";
  return /Mobi|iPhone|iPod/.test(userAgent) ? "mobile" : "desktop";
}

const MAX_REMEMBERED = 1000;
const MAX_READ_LENGTH = 512;
const remembered = new Map<string, Agent>();

/** The device class, browser and system that a User-Agent header names. */
export function describeUserAgent(header: string | null | undefined): Agent {
  const userAgent = (header ?? "").slice(0, MAX_READ_LENGTH);
  let agent = remembered.get(userAgent);
  if (!agent) {
    if (remembered.size >= MAX_REMEMBERED) remembered.clear();
    agent = {
      device: deviceOf(userAgent),
      browser: familyOf(BROWSERS, userAgent),
      os: familyOf(SYSTEMS, userAgent),
    };
    remembered.set(userAgent, agent);
  }
  return agent;
}
