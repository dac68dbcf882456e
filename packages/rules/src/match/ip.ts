/**
 * An address as its family's digit followed by fixed-width hex: `4c0000201` is 192.0.2.1. Plain
 * string comparison then orders addresses, and keeps the two families apart.
 */
export type Ip = string;

export type Range<T> = readonly [first: T, last: T];

const V4 = /^(?:(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(?:\.(?!$)|$)){4}$/;
const V6_GROUP = /^[\da-f]{1,4}$/;
const V4_MAPPED = "00000000000000000000ffff";

/** An IPv4-mapped IPv6 address, as dual-stack sockets report, is read as the IPv4 address. */
export function parseIp(text: string): Ip | undefined {
  if (!text.includes(":")) return V4.test(text) ? `4${v4Hex(text)}` : undefined;
  const hex = v6Hex(text.toLowerCase());
  if (hex === undefined) return undefined;
  return hex.startsWith(V4_MAPPED) ? `4${hex.slice(V4_MAPPED.length)}` : `6${hex}`;
}

/** Reads an address or a CIDR range. Bits set past the prefix are ignored. */
export function parseIpRange(text: string): Range<Ip> | undefined {
  const [, address = "", prefix] = /^([^/]+)(?:\/(\d{1,3}))?$/.exec(text) ?? [];
  const ip = parseIp(address);
  if (ip === undefined) return undefined;
  if (prefix === undefined) return [ip, ip];
  const hostBits = (address.includes(":") ? 128 : 32) - Number(prefix);
  if (hostBits < 0 || hostBits > widthOf(ip)) return undefined;
  return [fill(ip, hostBits, 0), fill(ip, hostBits, 1)];
}

/** The first address of the network that holds `ip`, by the prefix length of its family. */
export function networkOf(ip: Ip, v4Bits: number, v6Bits: number): Ip {
  const hostBits = widthOf(ip) - (ip.startsWith("4") ? v4Bits : v6Bits);
  return hostBits === 0 ? ip : fill(ip, hostBits, 0);
}

export function formatIp(ip: Ip): string {
  const hex = ip.slice(1);
  if (ip.startsWith("4")) return hex.replace(/../g, (byte) => `.${Number(`0x${byte}`)}`).slice(1);
  return new URL(`http://[${hex.replace(/.{4}(?!$)/g, "$&:")}]`).hostname.slice(1, -1);
}

function widthOf(ip: Ip): number {
  return (ip.length - 1) * 4;
}

/** Sets the last `hostBits` bits to `bit`. */
function fill(ip: Ip, hostBits: number, bit: 0 | 1): Ip {
  const mask = (1n << BigInt(hostBits)) - 1n;
  const value = BigInt(`0x${ip}`);
  return (bit ? value | mask : value & ~mask).toString(16);
}

function v4Hex(text: string): string {
  let value = 0;
  for (const byte of text.split(".")) value = value * 256 + Number(byte);
  return value.toString(16).padStart(8, "0");
}

function v6Hex(text: string): string | undefined {
  const tail = text.slice(text.lastIndexOf(":") + 1);
  const groups = V4.test(tail)
    ? text.slice(0, -tail.length) + v4Hex(tail).replace(/^.{4}/, "$&:")
    : text;
  const halves = groups.split("::").map((half) => (half ? half.split(":") : []));
  if (halves.length > 2 || !halves.flat().every((group) => V6_GROUP.test(group))) return undefined;
  const [head = "", rest] = halves.map((half) => half.map((g) => g.padStart(4, "0")).join(""));
  if (rest === undefined) return head.length === 32 ? head : undefined;
  return head.length + rest.length < 32 ? head + rest.padStart(32 - head.length, "0") : undefined;
}
