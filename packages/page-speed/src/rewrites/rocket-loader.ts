import { loader } from "#scripts";
import { AS_HTML, attribute, type Page, type Rewrite } from "../page.ts";
import { scriptKind } from "../script-kind.ts";

// A handler in an attribute may call what a held script defines. These guards make it wait: the
// loader fires `load` and `error` again, and a click that comes too early does nothing.
const WAIT = "if(!window.selvedgeReady)";
const REPLAY = `${WAIT}return void(window.selvedgeEvents=window.selvedgeEvents||[]).push([this,event.type]);`;
const IGNORE = `${WAIT}return false;`;
const GUARDS = [
  ...["onload", "onerror"].map((name) => [name, `img[${name}], iframe[${name}]`, REPLAY] as const),
  ...["onclick", "onsubmit", "onchange", "oninput", "onfocus", "onmouseover", "onmouseout"].map(
    (name) => [name, `[${name}]`, IGNORE] as const,
  ),
];

/** Holds a page's scripts back from the parser, for `browser/loader.ts` to run after the paint. */
export const rocketLoader: Rewrite = (page) => {
  // Unknown to whoever could inject markup, who must not be able to hand the loader a script.
  const prefix = `held-${crypto.randomUUID().slice(0, 8)}/`;
  let isLoading: boolean | undefined;

  function hold(script: Element): void {
    const optsOut = attribute(script, "data-cfasync")?.toLowerCase() === "false";
    if (optsOut || !scriptKind(script) || isLoading === false) return;
    const { isStrictDynamic } = page.policy;
    if (isStrictDynamic && attribute(script, "nonce") !== page.policy.nonce("script")) return;
    if (isLoading === undefined) {
      isLoading = mayLoad(page);
      if (!isLoading) return;
      const data = { "data-prefix": prefix, "data-strict": isStrictDynamic ? "" : undefined };
      script.before(page.script("defer", `${loader.path}?v=${loader.version}`, data), AS_HTML);
    }
    page.set(script, { type: prefix + (attribute(script, "type") ?? "") });
  }

  page.on("script", hold, "template script, svg script");
  for (const [name, selector, guard] of GUARDS) {
    page.on(selector, (element) => {
      // A changed handler would no longer match its hash.
      if (!isLoading || page.policy.hasScriptHashes) return;
      element.setAttribute(name, guard + element.getAttribute(name));
    });
  }
};

function mayLoad({ isDocument, policy }: Page): boolean {
  return (
    isDocument &&
    policy.allowsOwn("script") &&
    !policy.has("require-trusted-types-for") &&
    !policy.has("sandbox") &&
    // Here the loader would have to tell which scripts a hash allows.
    !(policy.isStrictDynamic && policy.hasScriptHashes)
  );
}
