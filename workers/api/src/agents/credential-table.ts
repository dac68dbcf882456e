import type { UserSecret } from "@selvedge/contract/agents";
import { seal, unseal } from "./sealed.ts";

/** The `credentials` table. A value is sealed JSON. */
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
    return row ? JSON.parse(await unseal(this.#key, [holder, target], row.sealed)) : null;
  }

  async save(holder: string, target: string, secret: UserSecret | null): Promise<void> {
    if (!secret) {
      this.#sql.exec("DELETE FROM credentials WHERE holder = ? AND target = ?", holder, target);
      return;
    }
    const json = new TextEncoder().encode(JSON.stringify(secret));
    const sealed = await seal(this.#key, [holder, target], json);
    this.#sql.exec("INSERT OR REPLACE INTO credentials VALUES (?, ?, ?)", holder, target, sealed);
  }
}
