// Runs a page's scripts after its first paint, in the order and with the events that they would
// have had. The gateway has put `data-prefix` before each one's type, so the parser ran none.

import { scriptKind } from "../script-kind.ts";
import { captureWrites } from "./write.ts";

declare global {
  interface Window {
    /** Filled by guarded `onload` and `onerror` attributes, until `selvedgeReady` is set. */
    selvedgeEvents?: [target: Element, type: string][];
    selvedgeReady?: boolean;
  }
}

/** A frame that is out of sight may never be painted. */
const PAINT_WITHIN_MS = 2000;
const FETCH_ATTRIBUTES = ["crossorigin", "integrity", "referrerpolicy"];

const loader = document.currentScript as HTMLScriptElement;
const { prefix = "", strict } = loader.dataset;
loader.remove();
if (prefix) void main();

async function main(): Promise<void> {
  const scripts = [...document.querySelectorAll<HTMLScriptElement>(`script[type^="${prefix}"]`)];
  for (const script of scripts) restoreType(script);
  const endLoading = prolongLoading();
  const preloads = scripts.filter(({ src }) => src).map(preload);
  await firstPaint();

  const deferred: HTMLScriptElement[] = [];
  const writes = captureWrites();
  async function runInOrder(scripts: HTMLScriptElement[]): Promise<void> {
    for (const script of scripts) {
      const kind = scriptKind(script);
      // Under 'strict-dynamic' the browser trusts whatever we add, so the nonce is ours to check.
      if (!kind || (strict !== undefined && script.nonce !== loader.nonce)) continue;
      const mayWait = kind === "module" || script.hasAttribute("src");
      if (mayWait && script.hasAttribute("async")) void run(script, copyOf(script));
      else if (kind === "module" || (mayWait && script.defer)) deferred.push(script);
      else await runInOrder(await writes.during(copyOf(script), (copy) => run(script, copy)));
    }
  }
  await runInOrder(scripts);

  await endLoading(async () => {
    for (const script of deferred) void run(script, copyOf(script));
    // An inline module fires no event. This file, which does nothing without a prefix, follows it.
    if (deferred.length > 0) await runMarker();
    for (const link of preloads) link.remove();
    window.selvedgeReady = true;
    for (const [target, type] of window.selvedgeEvents ?? []) target.dispatchEvent(new Event(type));
  });
}

/** A script that is in the page already does not run for a change of its type. */
function restoreType(script: HTMLScriptElement): void {
  const type = script.type.slice(prefix.length);
  if (type) script.type = type;
  else script.removeAttribute("type");
}

function preload(script: HTMLScriptElement): HTMLLinkElement {
  const link = document.createElement("link");
  link.rel = scriptKind(script) === "module" ? "modulepreload" : "preload";
  link.as = "script";
  link.href = script.src;
  link.nonce = script.nonce;
  for (const { name, value } of script.attributes) {
    if (FETCH_ATTRIBUTES.includes(name)) link.setAttribute(name, value);
  }
  return document.head.appendChild(link);
}

function firstPaint(): Promise<unknown> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, document.hidden ? 0 : PAINT_WITHIN_MS);
  });
}

function copyOf(script: HTMLScriptElement): HTMLScriptElement {
  const copy = document.createElement("script");
  // Without this, added scripts run in whatever order they arrive.
  copy.async = false;
  for (const attribute of script.attributes) copy.setAttributeNode(attribute.cloneNode() as Attr);
  copy.nonce = script.nonce;
  copy.text = script.text;
  return copy;
}

/** Resolves once a classic script has run, or has failed to load. */
async function run(script: HTMLScriptElement, copy: HTMLScriptElement): Promise<void> {
  const settled = new Promise((resolve) => {
    copy.addEventListener("load", resolve);
    copy.addEventListener("error", resolve);
  });
  // An earlier script may have replaced the part of the page that held it.
  if (script.isConnected) script.replaceWith(copy);
  else document.body.append(copy);
  if (copy.hasAttribute("src")) await settled;
}

async function runMarker(): Promise<void> {
  const marker = copyOf(loader);
  delete marker.dataset.prefix;
  await run(loader, marker);
}

/** Makes the page seem to be loading until the function that this gives has run the late scripts. */
function prolongLoading(): (runDeferred: () => Promise<void>) => Promise<void> {
  let state = "loading";
  Object.defineProperty(document, "readyState", { configurable: true, get: () => state });
  const swallow = (event: Event) => event.isTrusted && event.stopImmediatePropagation();
  addEventListener("DOMContentLoaded", swallow, true);
  // The real `load` waits for a frame whose document is open.
  const frame = document.createElement("iframe");
  frame.style.display = "none";
  document.head.appendChild(frame).contentDocument?.open();

  return async (runDeferred) => {
    state = "interactive";
    document.dispatchEvent(new Event("readystatechange"));
    await runDeferred();
    document.dispatchEvent(new Event("DOMContentLoaded", { bubbles: true }));
    Reflect.deleteProperty(document, "readyState");
    if (document.readyState === "complete") dispatchEvent(new Event("load"));
    frame.contentDocument?.close();
    frame.remove();
  };
}
