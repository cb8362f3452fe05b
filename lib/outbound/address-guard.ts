import ipaddr from "ipaddr.js";

const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");

function isPublic(address: string): boolean {
  const parsed = ipaddr.process(address);
  return parsed.range() === "unicast" && (parsed.kind() === "ipv4" || parsed.match(GLOBAL_IPV6));
}

export interface Destination {
  /** As the URL names it, with no brackets. */
  host: string;
  port: number;
  /** One of the addresses that the name resolved to. */
  address: string;
}

export function hostAndPort(host: string, port: number): string {
  return `${host.includes(":") ? `[${host}]` : host}:${port}`;
}

/** A private address is reachable only when the operator has listed it, or the name that led to it. */
export function mayReach({ host, port, address }: Destination, allowed: readonly string[]): boolean {
  return isPublic(address) || [host, address].some((one) => allowed.includes(hostAndPort(one, port)));
}
