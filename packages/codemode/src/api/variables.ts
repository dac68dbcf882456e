import { attempt, messageOf } from "../failure.ts";
import { Ledger } from "../ledger.ts";
import type { Limits } from "../limits.ts";
import type { Caller } from "../options.ts";
import type { Attempt } from "../sandbox/protocol.ts";
import { within } from "../timing.ts";
import type { Api } from "./api.ts";

const DISCOVERY_MS = 5000;

/** The values of APIs' variables. One that must be discovered is asked for once. */
export class Variables<C extends Caller> {
  readonly #known = new Map<string, string>();
  readonly #limits: Limits;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  /** The fixed variables of `api`, and those of the others for which `isWanted` holds. */
  async of(api: Api<C>, caller: C, isWanted: (name: string) => boolean) {
    const values = Object.entries(api.options.variables ?? {})
      .filter(([name, variable]) => typeof variable === "string" || isWanted(name))
      .map(
        async ([name]) => [name, await attempt(() => this.#resolve(api, name, caller))] as const,
      );
    return Object.fromEntries<Attempt<string>>(await Promise.all(values));
  }

  async #resolve(api: Api<C>, name: string, caller: C): Promise<string> {
    const key = `${api.target} ${name}`;
    const variable = this.#known.get(key) ?? api.options.variables?.[name] ?? "";
    if (typeof variable === "string") return variable;
    const ledger = new Ledger(this.#limits);
    try {
      const found = variable((request) => api.request(request, caller, ledger));
      const value = await within(DISCOVERY_MS, found, () => {
        throw new Error(`no answer within ${DISCOVERY_MS} ms`);
      });
      this.#known.set(key, value);
      return value;
    } catch (error) {
      throw new Error(`${name} of ${api.target} is unknown: ${messageOf(error)}`);
    } finally {
      await ledger.close();
    }
  }
}
