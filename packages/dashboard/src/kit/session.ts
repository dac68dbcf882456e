import { createStore } from "./store.ts";

export interface Session {
  token: string;
  zone: { id: string; name: string };
}

// The site shares this origin, so its scripts could read a cookie or localStorage from any tab.
// sessionStorage is confined to this tab, and is used only if the person asks for it.
const STORAGE_KEY = "selvedge.token.v1";

export const session = createStore<Session | null>(null);

export const rememberedToken = () => sessionStorage.getItem(STORAGE_KEY);

export const rememberToken = (token: string) => sessionStorage.setItem(STORAGE_KEY, token);

export function signOut(): void {
  sessionStorage.removeItem(STORAGE_KEY);
  session.set(null);
}
