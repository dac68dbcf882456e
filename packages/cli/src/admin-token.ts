import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { UsageError } from "./errors.ts";

export const TOKEN_FILE = "admin-token";

/** `SELVEDGE_TOKEN`, if it is set. */
export function givenAdminToken(): string | undefined {
  const token = process.env.SELVEDGE_TOKEN?.trim();
  if (token && !/^[!-~]+$/.test(token)) {
    throw new UsageError("SELVEDGE_TOKEN travels in a header: use printable ASCII with no spaces");
  }
  return token || undefined;
}

export async function readAdminToken(folder: string): Promise<string | undefined> {
  const file = join(folder, TOKEN_FILE);
  return (existsSync(file) && (await readFile(file, "utf8")).trim()) || undefined;
}

/** The admin token kept in `folder`, which is made on first use. */
export async function keptAdminToken(folder: string): Promise<string> {
  const kept = await readAdminToken(folder);
  if (kept) return kept;
  const token = `selvedge_${randomBytes(24).toString("hex")}`;
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(join(folder, TOKEN_FILE), `${token}\n`, { mode: 0o600, flush: true });
  return token;
}
