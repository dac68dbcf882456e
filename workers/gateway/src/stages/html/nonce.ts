/** The directives that can govern a script element, the strongest first. */
const SCRIPT_DIRECTIVES = ["script-src-elem", "script-src", "default-src"];

/** The nonce under which a Content-Security-Policy (or a comma-joined list) lets a script run. */
export function scriptNonce(policies: string | null): string | undefined {
  for (const policy of policies?.split(",") ?? []) {
    const directives = policy.split(";").map((directive) => directive.trim().split(/\s+/));
    const governing = SCRIPT_DIRECTIVES.map((wanted) =>
      directives.find(([name]) => name?.toLowerCase() === wanted),
    ).find(Boolean);
    for (const source of governing ?? []) {
      const nonce = /^'nonce-([\w+/-]+={0,2})'$/i.exec(source)?.[1];
      if (nonce) return nonce;
    }
  }
  return undefined;
}
