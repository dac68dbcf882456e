import { cased, code, text } from "../dataset.ts";

export const placeFields = {
  country: cased("upper", text("Visitor's country, ISO 3166-1 alpha-2; empty when unknown", 8)),
  colo: cased("upper", text("Data centre, as an IATA code; empty when unknown", 8)),
  asn: code("Visitor's network, as an autonomous system number"),
};

export const pageFields = {
  host: cased("lower", text("Requested host", 255)),
  path: text("Requested path, without the query", 1024),
};

export const agentFields = {
  device: cased("lower", text("desktop, mobile or tablet")),
  browser: text("Browser family"),
  os: text("Operating system family"),
};

export const requestFields = {
  ...pageFields,
  method: cased("upper", text("Request method", 16)),
  scheme: text("http or https", 8),
  protocol: text("HTTP version, such as HTTP/2", 16),
  refererHost: text("Host of the Referer header", 255),
  userAgent: text("User-Agent header", 256),
  attackScore: code("Attack score, from 1 (attack) to 99 (clean); 0 or 100 when unscored"),
};
