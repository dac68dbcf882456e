// A sealed text is a version byte, a nonce, and AES-256-GCM ciphertext.

const FORMAT_VERSION = 1;
const NONCE_BYTES = 12;

/** `row` names where it is kept, so that a value which is copied to another holder does not open. */
const cipherFor = (row: readonly string[], iv: Uint8Array) => ({
  name: "AES-GCM",
  iv,
  additionalData: new TextEncoder().encode([FORMAT_VERSION, ...row].join(" ")),
});

export async function seal(key: CryptoKey, row: readonly string[], plain: Uint8Array) {
  const nonce = crypto.getRandomValues(new Uint8Array(NONCE_BYTES));
  const ciphertext = await crypto.subtle.encrypt(cipherFor(row, nonce), key, plain);
  return new Blob([Uint8Array.of(FORMAT_VERSION), nonce, ciphertext]).bytes();
}

/** Rejects if it was sealed under another key, or for another row. */
export async function unseal(key: CryptoKey, row: readonly string[], sealed: ArrayBuffer) {
  const cipher = cipherFor(row, new Uint8Array(sealed, 1, NONCE_BYTES));
  const plain = await crypto.subtle.decrypt(cipher, key, sealed.slice(1 + NONCE_BYTES));
  return new TextDecoder().decode(plain);
}
