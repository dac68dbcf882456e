/** The directives that can govern each thing that a rewrite adds, the strongest first. */
const GOVERNING = {
  script: ["script-src-elem", "script-src", "default-src"],
  style: ["style-src-elem", "style-src", "default-src"],
  styleAttribute: ["style-src-attr", "style-src", "default-src"],
  image: ["img-src", "default-src"],
};
type Kind = keyof typeof GOVERNING;

const NONCE = /^'nonce-([\w+/-]+={0,2})'$/i;
const HASH = /^'sha\d+-/i;

const has = (sources: string[], keyword: string) =>
  sources.some((source) => source.toLowerCase() === keyword);

/**
 * A page's Content Security Policies. Something is allowed only if all of them allow it.
 *
 * @example
 * const policy = new Policy(new URL("https://example.com/"));
 * policy.add("script-src 'nonce-abc'");
 * policy.nonce("script"); // "abc"
 */
export class Policy {
  readonly #url: URL;
  readonly #policies: string[][][] = [];

  constructor(url: URL) {
    this.#url = url;
  }

  /** Adds a header's or a `meta` element's policy, or several that are joined by commas. */
  add(policies: string | null): void {
    for (const policy of policies?.split(",") ?? []) {
      this.#policies.push(policy.split(";").map((directive) => directive.trim().split(/\s+/)));
    }
  }

  nonce(kind: Kind): string | undefined {
    const sources = this.#sources(GOVERNING[kind]).flat();
    return sources.map((source) => NONCE.exec(source)?.[1]).find(Boolean);
  }

  has(directive: string): boolean {
    return this.#sources([directive]).length > 0;
  }

  /** Whether scripts that a trusted script adds are trusted too. */
  get isStrictDynamic(): boolean {
    return this.#sources(GOVERNING.script).some((sources) => has(sources, "'strict-dynamic'"));
  }

  get hasScriptHashes(): boolean {
    return this.#sources(GOVERNING.script).some((all) => all.some((source) => HASH.test(source)));
  }

  /** Whether the page may load a file from anywhere on its own origin, given `nonce(kind)`. */
  allowsOwn(kind: "script" | "image"): boolean {
    const { host, origin, protocol } = this.#url;
    return this.#allows(kind, (sources) => {
      if (kind === "script" && has(sources, "'strict-dynamic'")) return false;
      return ["'self'", "*", protocol, host, origin].some((source) => has(sources, source));
    });
  }

  allowsInline(kind: "style" | "styleAttribute"): boolean {
    // A nonce or a hash cancels 'unsafe-inline'.
    const isCancelled = (source: string) => NONCE.test(source) || HASH.test(source);
    return this.#allows(kind, (all) => has(all, "'unsafe-inline'") && !all.some(isCancelled));
  }

  #allows(kind: Kind, allowsWithoutNonce: (sources: string[]) => boolean): boolean {
    const nonce = (kind === "script" || kind === "style") && this.nonce(kind);
    return this.#sources(GOVERNING[kind]).every(
      (sources) => (nonce && sources.includes(`'nonce-${nonce}'`)) || allowsWithoutNonce(sources),
    );
  }

  /** From each policy that has one of these directives, the sources of the strongest. */
  #sources(names: string[]): string[][] {
    return this.#policies.flatMap((directives) => {
      const governing = names
        .map((wanted) => directives.find(([name]) => name?.toLowerCase() === wanted))
        .find(Boolean);
      return governing ? [governing.slice(1)] : [];
    });
  }
}
