/** The most that Workers allow. An owner may have chosen a token that could be guessed. */
const ITERATIONS = 100_000;

export interface AdminKeys {
  /** Tells one admin token from another, and is safe to store. */
  fingerprint: string;
  /** Encrypts upstream credentials and agents' state, and is never stored. */
  sealingKey: CryptoKey;
}

export async function deriveAdminKeys(token: string, salt: string): Promise<AdminKeys> {
  const { subtle } = crypto;
  const encoder = new TextEncoder();
  const secret = await subtle.importKey("raw", encoder.encode(token), "PBKDF2", false, [
    "deriveBits",
  ]);
  const stretching = { hash: "SHA-512", salt: encoder.encode(salt), iterations: ITERATIONS };
  const bits = await subtle.deriveBits({ name: "PBKDF2", ...stretching }, secret, 512);
  return {
    fingerprint: new Uint8Array(bits, 0, 32).toHex(),
    sealingKey: await subtle.importKey("raw", bits.slice(32), "AES-GCM", false, [
      "encrypt",
      "decrypt",
    ]),
  };
}
