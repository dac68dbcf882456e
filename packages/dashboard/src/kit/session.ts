import { ADMIN_ID, allows, type Scope } from "@selvedge/contract/scopes";
import { createStore } from "./store.ts";

export interface Session {
  token: string;
  id: string;
  scopes: Scope[];
  expires_on: string | null;
  zone: { id: string; name: string; account: { id: string } };
}

// The site shares this origin, so its scripts could read a cookie or localStorage from any tab.
// sessionStorage is confined to this tab, and is used only if the person asks for it.
const STORAGE_KEY = "selvedge.token.v1";

export const session = createStore<Session | null>(null);

/** Whether the API has stopped taking the token. The page then waits for another, and loses nothing. */
export const wasRefused = createStore(false);

/** Whether the signed-in token has a scope: `may("cache:write")`. */
export const may = (scope: Scope) => allows(session.get()?.scopes ?? [], scope);

export const isAdmin = () => session.get()?.id === ADMIN_ID;

export const rememberedToken = () => sessionStorage.getItem(STORAGE_KEY);

export const rememberToken = (token: string) => sessionStorage.setItem(STORAGE_KEY, token);

/** Forgets a token that the API refused. A late answer about an earlier token ends nothing. */
export function endSession(token: string | undefined): void {
  if (token !== (session.get()?.token ?? rememberedToken())) return;
  sessionStorage.removeItem(STORAGE_KEY);
  wasRefused.set(true);
}

export function signOut(): void {
  sessionStorage.removeItem(STORAGE_KEY);
  wasRefused.set(false);
  session.set(null);
}
