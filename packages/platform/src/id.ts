/** An identifier in Cloudflare's form: 32 hex digits. */
export function newId(): string {
  return crypto.randomUUID().replaceAll("-", "");
}
