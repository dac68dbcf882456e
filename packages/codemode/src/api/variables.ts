import { errorMessage } from "@selvedge/platform/log";
import { attempt } from "../failure.ts";
import { Gate } from "../gate.ts";
import { Ledger } from "../ledger.ts";
import type { Limits } from "../limits.ts";
import type { Caller, Variable } from "../options.ts";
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

  /**
   * The variables of `api` that are fixed or `given` as arguments of the call, and those of the
   * others for which `isWanted` holds.
   */
  async of(
    api: Api<C>,
    caller: C,
    given: Record<string, string | undefined>,
    isWanted: (name: string) => boolean,
  ) {
    const variables = { ...api.options.variables };
    for (const [argument, name] of Object.entries(api.options.arguments ?? {})) {
      if (given[argument]) variables[name] = given[argument];
    }
    const values = Object.entries(variables)
      .filter(([name, variable]) => typeof variable === "string" || isWanted(name))
      .map(async ([name, variable]) => {
        return [name, await attempt(() => this.#resolve(api, name, variable, caller))] as const;
      });
    return Object.fromEntries<Attempt<string>>(await Promise.all(values));
  }

  async #resolve(api: Api<C>, name: string, variable: Variable, caller: C): Promise<string> {
    if (typeof variable === "string") return variable;
    const key = `${api.target} ${name}`;
    const known = this.#known.get(key);
    if (known !== undefined) return known;
    const ledger = new Ledger(this.#limits);
    try {
      const found = variable((request) => api.request(request, new Gate(caller, ledger)));
      const value = await within(DISCOVERY_MS, found, () => {
        throw new Error(`no answer within ${DISCOVERY_MS} ms`);
      });
      // What one user's credential sees is not another's.
      if (!api.options.userCredential) this.#known.set(key, value);
      return value;
    } catch (error) {
      throw new Error(`${name} of ${api.target} is unknown: ${errorMessage(error)}`);
    } finally {
      await ledger.close();
    }
  }
}
