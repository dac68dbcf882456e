import ipaddr from "ipaddr.js";

/**
 * An address as its family's digit followed by fixed-width hex: `4c0000201` is 192.0.2.1. Plain
 * string comparison then orders addresses, and keeps the two families apart.
 */
export type Ip = string;

export type Range<T> = readonly [first: T, last: T];

const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

/** Decimal only: programs disagree on octal and hex bytes. */
const DOTTED = /^(?:(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)\.){3}(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)$/;

/** An IPv4-mapped IPv6 address, as dual-stack sockets report, is read as the IPv4 address. */
export function parseIp(text: string): Ip | undefined {
  if (DOTTED.test(text)) return ipOf(text.split(".").map(Number));
  // The library also reads zones, and other bytes than decimal ones.
  const last = text.slice(text.lastIndexOf(":") + 1);
  const isOdd = last.includes(".") ? !DOTTED.test(last) : last.includes("%");
  if (isOdd || !ipaddr.IPv6.isValid(text)) return undefined;
  return ipOf(ipaddr.process(text).toByteArray());
}

function ipOf(bytes: number[]): Ip {
  return bytes.reduce((ip, byte) => ip + HEX[byte], bytes.length === 4 ? "4" : "6");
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
  const bytes = Array.from(ip.slice(1).matchAll(/../g), ([byte]) => Number.parseInt(byte, 16));
  return ipaddr.fromByteArray(bytes).toString();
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
