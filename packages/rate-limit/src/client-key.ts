const IPV6_GROUPS = 8;
const NETWORK_GROUPS = 4;

/** Whom a limit counts against: an IPv4 address, or an IPv6 /64, all of which one subscriber has. */
export function clientKey(ip: string): string {
  if (!ip.includes(":") || ip.includes(".")) return ip;
  const [head = [], tail = []] = ip.split("::").map((part) => part.split(":").filter(Boolean));
  const zeros = Array<string>(Math.max(0, IPV6_GROUPS - head.length - tail.length)).fill("0");
  const network = [...head, ...zeros, ...tail].slice(0, NETWORK_GROUPS);
  return network.map((group) => Number.parseInt(group, 16)).join(":");
}
