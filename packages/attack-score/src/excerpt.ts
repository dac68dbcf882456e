import type { Span } from "./kernel.ts";
import type { Value } from "./values.ts";

export const MAX_EXCERPT_LENGTH = 200;
const CONTEXT = 24;
const MASKED = "[masked]";
/** Holds the place of a masked character, so that offsets stay as they are. */
const HIDDEN = "\0";

const SECRET_NAME =
  /pass|pw(?:d|\d|\b)|secret|token|key(?!word)|auth(?!or(?!i[sz]))|sess|sid\b|nonce|[cx]srf|cookie|credential|card|cv[vc]|otp|pin\b|sig\b|signature|(?:\b|_)code\b/i;

/** Secrets inside a value. Each pattern's first group is masked. */
const SECRETS = [
  // Where such a value ends depends on a syntax that may be broken, so the rest of the line goes.
  new RegExp(
    `(?:${SECRET_NAME.source})[\\w.[\\]-]{0,32}\\\\?["']?\\s{0,8}[=:>]\\s*(.{1,512})`,
    "dgi",
  ),
  /\b(?:bearer|basic) (\S+)/dgi,
  /\/\/[^\s/:@]{0,128}:([^\s/]{1,128})@/dg,
  // Random tokens, and the numbers of cards.
  /(?<![\w+-])(?=[a-z_+-]*\d)([\w+-]{16,})/dgi,
  /\b(\d{4}(?: \d{4}){3})/dg,
];

/**
 * The part of a value that scored, decoded for reading, and with nothing that looks like a secret.
 * `locate` finds that part in a text.
 */
export function excerptOf(value: Value, locate: (text: string) => Span): string {
  if (value.part === "cookie" || SECRET_NAME.test(value.label ?? value.name ?? "")) return MASKED;
  const text = decoded(value);
  const span = locate(text);
  const start = Math.max(span.start - CONTEXT, 0);
  const end = Math.min(span.end + CONTEXT, start + MAX_EXCERPT_LENGTH);
  const shown = text.slice(start, end).split("");
  for (const pattern of SECRETS) {
    for (const { indices } of text.matchAll(pattern)) {
      const [from = 0, to = 0] = indices?.[1] ?? [];
      shown.fill(HIDDEN, Math.max(from - start, 0), Math.max(to - start, 0));
    }
  }
  const excerpt = shown.join("").replaceAll(/\0+/g, MASKED).toWellFormed();
  return `${start > 0 ? "…" : ""}${excerpt}${end < text.length ? "…" : ""}`;
}

function decoded({ part, text }: Value): string {
  const spaced = part === "query" || part === "form" ? text.replaceAll("+", " ") : text;
  // Twice, for an address that is a parameter of another.
  return percentDecoded(percentDecoded(spaced)).replaceAll(/[^\P{Cc}\n]/gu, " ");
}

/** Unlike `decodeURIComponent`, this reads past a broken escape. */
function percentDecoded(text: string): string {
  const escaped = text.replaceAll(/[&+]/g, encodeURIComponent);
  return new URLSearchParams(`v=${escaped}`).get("v") ?? "";
}
