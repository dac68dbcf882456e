import { isDeepStrictEqual } from "node:util";
import {
  type Config,
  configSchema,
  deployedNamesOf,
  isListed,
  isNamed,
  mainOriginOf,
  poolsOf,
} from "@selvedge/config";

export const GATEWAY = "selvedge";
/** A second name on workers.dev, for the dashboard, when the site has the gateway's own. */
export const ADMIN_WORKER = "selvedge-admin";

/** On Cloudflare a visitor could write `client_ip_header`. The others describe a server. */
const LOCAL_KEYS = [
  "host",
  "port",
  "data",
  "tls",
  "gateways",
  "cache_mb",
  "cache_memory_mb",
  "client_ip_header",
] as const;

/** The keys that are set, and that a deployment leaves out. */
export function ignoredKeys(config: Config): string[] {
  const defaults = configSchema.parse({});
  return LOCAL_KEYS.filter((key) => !isDeepStrictEqual(config[key], defaults[key]));
}

function isPublic(url: string): boolean {
  if (!isNamed(url)) return false;
  const name = new URL(url).hostname.replace(/\.$/, "");
  return name.includes(".") && !/\.(localhost|local|internal|lan|home\.arpa)$/.test(name);
}

/** The servers beside the origins that Cloudflare could not reach. The site works without them. */
export function unreachableServices({ apis, mcp_servers, analytics }: Config): string[] {
  return [
    ...Object.values(apis).map(({ base_url }) => base_url),
    ...Object.values(mcp_servers).map(({ url }) => url),
    analytics.clickhouse?.url,
  ].flatMap((url) => (url && !isPublic(url) ? new URL(url).origin : []));
}

/** Why the site would not work on Cloudflare, each with its remedy. */
export function obstacles(config: Config): string[] {
  return [...originObstacles(config), ...hostObstacles(config)];
}

function* originObstacles(config: Config): Generator<string> {
  for (const [name, { urls, ca, origin_host = "origin" }] of Object.entries(poolsOf(config))) {
    for (const url of urls) {
      if (!isPublic(url)) {
        yield `Cloudflare cannot reach the origin ${url}. Give it a public DNS name, or use deploy.routes with no origin`;
      } else if (config.deploy.domains.includes(new URL(url).hostname)) {
        yield `The origin ${url} is in deploy.domains, so Selvedge would ask itself. Use deploy.routes with no origin`;
      }
    }
    if (ca) {
      yield `Cloudflare cannot use the private CA of origins.${name}. Give its servers public certificates, and remove ca`;
    }
    const isOwnHost = (url: string) => ["origin", URL.parse(url)?.host].includes(origin_host);
    if (!urls.every(isOwnHost)) {
      yield `On Cloudflare an origin gets its own Host, and not origin_host = "${origin_host}". To keep the visitor's, use deploy.routes with no origin`;
    }
  }
}

function* hostObstacles(config: Config): Generator<string> {
  const { hosts, admin_hosts = [], deploy } = config;
  const deployed = deployedNamesOf(config);
  for (const name of deployed) {
    if (hosts && name[0] !== "*" && !isListed([...hosts, ...admin_hosts], name)) {
      yield `${name} is in [deploy], and would get 421. Add it to hosts or admin_hosts`;
    }
  }
  if (admin_hosts.length > 0 && !adminHostOf(config)) {
    yield "No name in admin_hosts would reach Selvedge. Add one to deploy.domains, or remove admin_hosts to have the dashboard on workers.dev";
  }
  const siteDomains = deploy.domains.filter((name) => !admin_hosts.includes(name));
  if (!mainOriginOf(config) && deploy.routes.length > 0 && siteDomains.length > 0) {
    yield `${siteDomains.join(", ")} in deploy.domains would have no origin. Make it a route, or set origin`;
  }
}

function adminHostOf(config: Config): string | undefined {
  const reached = [...deployedNamesOf(config), "*.workers.dev"];
  return config.admin_hosts?.find((name) => isListed(reached, name));
}

/** What a deployment of this configuration looks like. */
export interface Plan {
  /** As the Workers get it. */
  config: Partial<Config>;
  /** Where the dashboard, OAuth, the API and MCP answer. */
  adminHost: string;
  isOnWorkersDev: boolean;
  needsAdminWorker: boolean;
}

/** `workersDev` is the account's, such as `example.workers.dev`. */
export function planOf(config: Config, workersDev: string): Plan {
  const ownName = `${GATEWAY}.${workersDev}`;
  const { hosts, admin_hosts, deploy } = config;
  const hasNoName = !hosts && deployedNamesOf(config).length === 0;
  const servesSiteThere = hasNoName || isListed(hosts ?? [], ownName);
  const spareName = servesSiteThere ? `${ADMIN_WORKER}.${workersDev}` : ownName;
  const adminHost = adminHostOf(config) ?? spareName;

  const deployed: Partial<Config> = { ...config };
  for (const key of LOCAL_KEYS) delete deployed[key];
  if (hasNoName) deployed.deploy = { ...deploy, domains: [ownName] };
  return {
    config: deployed,
    adminHost,
    isOnWorkersDev: servesSiteThere || (admin_hosts ?? [adminHost]).includes(ownName),
    needsAdminWorker: adminHost === `${ADMIN_WORKER}.${workersDev}`,
  };
}
