import type { Credential, UpstreamOptions } from "./options.ts";

/** Shorter strings occur in ordinary data, which hiding them would corrupt. */
const MIN_SECRET_LENGTH = 8;

function credentialOf({ credential }: UpstreamOptions): Credential | undefined {
  return typeof credential === "function" ? credential() : credential;
}

function basicToken({ username, password }: { username: string; password: string }): string {
  return btoa(String.fromCharCode(...new TextEncoder().encode(`${username}:${password}`)));
}

/** Puts the fixed headers and the credential on a request, over anything a script set. */
export function sign(url: URL, headers: Headers, options: UpstreamOptions): void {
  for (const [name, value] of Object.entries(options.headers ?? {})) headers.set(name, value);
  const credential = credentialOf(options);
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

/** The forms in which an upstream might echo a credential: in a link, an error or a debug reply. */
export function secretsOf(options: UpstreamOptions): string[] {
  const credential = credentialOf(options);
  if (!credential) return [];
  const values =
    credential.type === "bearer"
      ? [credential.token]
      : credential.type === "basic"
        ? [basicToken(credential), credential.password || credential.username]
        : [credential.value, credential.value.replace(/^\w+ /, "")];
  const forms = values.flatMap((value) => [
    value,
    encodeURIComponent(value),
    new URLSearchParams({ v: value }).toString().slice(2),
    JSON.stringify(value).slice(1, -1),
    JSON.stringify(value).slice(1, -1).replaceAll("/", "\\/"),
  ]);
  return [...new Set(forms)].filter((form) => form.length >= MIN_SECRET_LENGTH);
}

export function redact(text: string, secrets: string[]): string {
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, "[redacted]"), text);
}
