import type { Caller, Credential, UpstreamOptions } from "./options.ts";

/** Shorter strings occur in ordinary data, which hiding them would corrupt. */
const MIN_SECRET_LENGTH = 8;

/** All that the host adds to a request. */
export interface Signature {
  headers?: Record<string, string> | undefined;
  credential: Credential | undefined;
}

function sharedCredential({ credential }: UpstreamOptions): Credential | undefined {
  return typeof credential === "function" ? credential() : credential;
}

export async function signatureFor(caller: Caller, options: UpstreamOptions): Promise<Signature> {
  const credential = (await options.userCredential?.(caller)) ?? sharedCredential(options);
  return { headers: options.headers, credential };
}

/** The header that holds the credential, if one does. */
export function credentialHeader({ credential }: Signature): string | undefined {
  if (!credential || credential.type === "query") return undefined;
  return credential.type === "header" ? credential.name : "Authorization";
}

function basicToken({ username, password }: { username: string; password: string }): string {
  return btoa(String.fromCharCode(...new TextEncoder().encode(`${username}:${password}`)));
}

/** Puts the fixed headers and the credential on a request, over anything a script set. */
export function sign(url: URL, headers: Headers, signature: Signature): void {
  for (const [name, value] of Object.entries(signature.headers ?? {})) headers.set(name, value);
  const { credential } = signature;
  switch (credential?.type) {
    case "bearer":
      headers.set("authorization", `Bearer ${credential.token}`);
      break;
    case "basic":
      headers.set("authorization", `Basic ${basicToken(credential)}`);
      break;
    case "header":
      headers.set(credential.name, credential.value);
      break;
    case "query":
      url.searchParams.set(credential.name, credential.value);
      break;
  }
}

/** The headers and query parameters that `sign` sets, in lower case. */
export function suppliedNames(options: UpstreamOptions): string[] {
  const names = Object.keys(options.headers ?? {});
  try {
    const credential = sharedCredential(options);
    if (credential && "name" in credential) names.push(credential.name);
  } catch {
    // A missing credential fails the requests, and need not fail a search.
  }
  return names.map((name) => name.toLowerCase());
}

/** What an upstream might echo of its credential: in a link, an error or a debug reply. */
export function secretsOf({ credential }: Signature): string[] {
  if (!credential) return [];
  if (credential.type === "bearer") return [credential.token];
  return credential.type === "basic"
    ? [basicToken(credential), credential.password || credential.username]
    : [credential.value, credential.value.replace(/^\w+ /, "")];
}

/** Blanks out each secret, however a URL, JSON or HTML has escaped its characters. */
export function redact(text: string, secrets: string[]): string {
  return secrets
    .filter((secret) => secret.length >= MIN_SECRET_LENGTH)
    .map((secret) => new RegExp(secret.replace(/[^A-Za-z\d]/gu, spellingsOf), "g"))
    .reduce((rest, pattern) => rest.replace(pattern, "[redacted]"), text);
}

/** A pattern for one character. Encoders differ in which they escape, and in the case of hex. */
function spellingsOf(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  const units = character.split("").map((unit) => unit.charCodeAt(0));
  const bytes = [...new TextEncoder().encode(character)];
  const itself = units.map((unit) => `\\u${hex(unit, 4)}`).join("");
  const spellings = [
    bytes.map((byte) => `%(?:25)?${eitherCase(hex(byte, 2))}`).join(""),
    units.map((unit) => `\\\\{1,2}u${eitherCase(hex(unit, 4))}`).join(""),
    `&(?:#0*${code}|#x0*${eitherCase(hex(code, 1))}|[a-z]{2,6});`,
    `\\\\{0,3}${itself}`,
    ...(character === " " ? ["\\+"] : []),
  ];
  return `(?:${spellings.join("|")})`;
}

const hex = (value: number, digits: number) => value.toString(16).padStart(digits, "0");

const eitherCase = (digits: string) =>
  digits.replace(/[a-f]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
