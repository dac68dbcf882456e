import type { UserSecret } from "@selvedge/contract/agents";

const FORMAT_VERSION = 1;
const NONCE_BYTES = 12;

/** Binds a value to its row, so that one which is copied to another holder does not open. */
const cipherFor = (holder: string, target: string, iv: Uint8Array) => ({
  name: "AES-GCM",
  iv,
  additionalData: new TextEncoder().encode(`${FORMAT_VERSION} ${holder} ${target}`),
});

/** The `credentials` table. A value is a version byte, a nonce, and JSON under AES-256-GCM. */
export class CredentialTable {
  readonly #sql: SqlStorage;
  readonly #key: CryptoKey;

  constructor(sql: SqlStorage, key: CryptoKey) {
    this.#sql = sql;
    this.#key = key;
  }

  async read(holder: string, target: string): Promise<UserSecret | null> {
    const [row] = this.#sql.exec<{ sealed: ArrayBuffer }>(
      "SELECT sealed FROM credentials WHERE holder = ? AND target = ?",
      ...[holder, target],
    );
    if (!row) return null;
    const cipher = cipherFor(holder, target, new Uint8Array(row.sealed, 1, NONCE_BYTES));
    const json = await crypto.subtle.decrypt(cipher, this.#key, row.sealed.slice(1 + NONCE_BYTES));
    return JSON.parse(new TextDecoder().decode(json));
  }

  async save(holder: string, target: string, secret: UserSecret | null): Promise<void> {
    if (!secret) {
      this.#sql.exec("DELETE FROM credentials WHERE holder = ? AND target = ?", holder, target);
      return;
    }
    const nonce = crypto.getRandomValues(new Uint8Array(NONCE_BYTES));
    const json = new TextEncoder().encode(JSON.stringify(secret));
    const sealed = await crypto.subtle.encrypt(cipherFor(holder, target, nonce), this.#key, json);
    this.#sql.exec(
      "INSERT OR REPLACE INTO credentials VALUES (?, ?, ?)",
      ...[holder, target, Uint8Array.of(FORMAT_VERSION, ...nonce, ...new Uint8Array(sealed))],
    );
  }
}
