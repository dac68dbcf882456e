import type { Tab } from "./tabs.ts";

/** Longer than the pause after which a form checks what was typed. */
const QUIET_MS = 300;
const OPENS_DIALOG = /^(Add (?!to )|New |Edit|View|Details$|Delete|Revoke$|Purge$)/;

/** Gives a function that waits until the tab has loaded and drawn all that it is going to. */
export function watchLoading(tab: Tab): () => Promise<void> {
  const pending = new Set();
  tab.on("request", (request) => pending.add(request));
  tab.on("requestfinished", (request) => pending.delete(request));
  tab.on("requestfailed", (request) => pending.delete(request));
  const busy = tab.locator(".skeleton, [aria-busy=true]");
  return async () => {
    do await tab.waitForTimeout(QUIET_MS);
    while (pending.size > 0 || (await busy.count()) > 0);
  };
}

export const namesOfButtons = (tab: Tab, selector = "button"): Promise<string[]> =>
  tab
    .locator(`main ${selector}:visible:enabled`)
    .evaluateAll((all) => all.map((each) => (each.ariaLabel ?? each.textContent).trim()));

/**
 * Opens every page in the menu, each of its views, and each kind of dialog there. Yields the name
 * of each once it has loaded, such as "rules/Page Rules/Edit".
 */
export async function* tour(tab: Tab, loaded: () => Promise<void>): AsyncGenerator<string> {
  async function* withDialogs(view: string) {
    await loaded();
    yield view;
    for (const name of new Set(await namesOfButtons(tab))) {
      if (!OPENS_DIALOG.test(name)) continue;
      await tab.button(name).first().click();
      await tab.getByRole("dialog").waitFor();
      await loaded();
      yield `${view}/${name}`;
      await tab.save("Close");
    }
  }

  for (const link of await tab.getByRole("navigation", { name: "Pages" }).getByRole("link").all()) {
    await link.click();
    await link.and(tab.locator("[aria-current]")).waitFor();
    const page = new URL(tab.url()).hash.slice(2);
    const views = await tab.getByRole("radiogroup", { name: "View" }).locator("label").all();
    if (views.length === 0) yield* withDialogs(page);
    for (const view of views) {
      await view.click();
      yield* withDialogs(`${page}/${await view.textContent()}`);
    }
  }
}
