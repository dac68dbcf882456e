import { UsageError } from "../errors.ts";
import { wrangler } from "./wrangler.ts";

const CLOUDFLARE_API = "https://api.cloudflare.com/client/v4";
const NO_SUCH_THING = 10_007;
const PAGE_SIZE = 100;

type Login = { token: string } | { key: string; email: string };

interface Envelope<Result> {
  success?: boolean;
  result: Result;
  errors?: { code: number; message: string }[];
}

/** The Cloudflare account that wrangler deploys to, for the steps that wrangler takes unsafely. */
export class Account {
  readonly #base: string;
  readonly #headers: Record<string, string>;

  constructor(id: string, login: Login) {
    this.#base = `${process.env.CLOUDFLARE_API_BASE_URL ?? CLOUDFLARE_API}/accounts/${id}`;
    this.#headers =
      "token" in login
        ? { authorization: `Bearer ${login.token}` }
        : { "x-auth-key": login.key, "x-auth-email": login.email };
  }

  static async open(folder: string): Promise<Account> {
    const ask = async (...args: string[]) =>
      JSON.parse(await wrangler([...args, "--json"], folder, { quiet: true }));
    const login: Login = await ask("auth", "token");
    const given = process.env.CLOUDFLARE_ACCOUNT_ID;
    if (given) return new Account(given, login);
    const accounts: { id: string; name: string }[] = (await ask("whoami")).accounts;
    if (accounts[0] && accounts.length === 1) return new Account(accounts[0].id, login);
    const choices = accounts.map(({ id, name }) => `\n  ${id}  ${name}`).join("");
    throw new UsageError(`Set CLOUDFLARE_ACCOUNT_ID to the account to deploy to${choices}`);
  }

  /** A path below the account. Undefined if there is no such Worker or subdomain. */
  async call<Result>(method: string, path: string, body?: unknown): Promise<Result | undefined> {
    const response = await fetch(this.#base + path, {
      method,
      headers: { ...this.#headers, "content-type": "application/json" },
      body: JSON.stringify(body),
    }).catch((error) => {
      throw new UsageError(`Cannot reach Cloudflare: ${error.cause?.message ?? error.message}`);
    });
    const { success, result, errors } = (await response
      .json()
      .catch(() => ({}))) as Envelope<Result>;
    if (success) return result;
    if (method === "GET" && errors?.[0]?.code === NO_SUCH_THING) return undefined;
    const cause = errors?.map(({ message }) => message).join("; ") ?? `status ${response.status}`;
    throw new UsageError(`Cloudflare refused ${method} ${path}: ${cause}`);
  }

  /** What follows a Worker's name on workers.dev. */
  async workersDev(): Promise<string> {
    const found = await this.call<{ subdomain: string }>("GET", "/workers/subdomain");
    if (found) return `${found.subdomain}.workers.dev`;
    throw new UsageError(
      "The account has no workers.dev subdomain. Open Workers & Pages in Cloudflare's dashboard once, which makes one",
    );
  }

  /**
   * The KV namespace that a Worker has under this binding, or that an earlier run made for it and
   * then failed to bind. wrangler would try to make that one again, and stop.
   */
  async namespaceOf(script: string, binding: string): Promise<string | undefined> {
    const settings = await this.call<{ bindings: { name: string; namespace_id?: string }[] }>(
      "GET",
      `/workers/scripts/${script}/settings`,
    );
    const bound = settings?.bindings.find(({ name }) => name === binding)?.namespace_id;
    if (bound) return bound;

    const wanted = `${script}-${binding.toLowerCase().replaceAll("_", "-")}`;
    for (let page = 1; ; page++) {
      const path = `/storage/kv/namespaces?per_page=${PAGE_SIZE}&page=${page}`;
      const namespaces = (await this.call<{ id: string; title: string }[]>("GET", path)) ?? [];
      const made = namespaces.find(({ title }) => title === wanted);
      if (made || namespaces.length < PAGE_SIZE) return made?.id;
    }
  }
}
