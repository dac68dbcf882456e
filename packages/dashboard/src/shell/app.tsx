import { ExternalLink, LogOut } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useErrorBoundary, useLayoutEffect, useRef } from "preact/hooks";
import { Brand } from "../kit/brand.tsx";
import { Button, Empty, ErrorNotice, may, Page, useRoute } from "../kit/index.ts";
import { session, signOut, wasRefused } from "../kit/session.ts";
import { useStore } from "../kit/store.ts";
import { ThemeButton } from "../kit/theme-button.tsx";
import { PAGES } from "../pages/index.ts";
import { SignIn, SignInAgain } from "./sign-in.tsx";

export function App() {
  const signedIn = useStore(session);
  const isRefused = useStore(wasRefused);
  const route = useRoute();
  const main = useRef<HTMLElement>(null);
  const usable = PAGES.filter(({ needs }) => needs?.some(may) ?? true);
  const current = PAGES.find(({ id }) => id === route.page);
  const isBarred = signedIn && current && !usable.includes(current);
  // An address that names no page opens the first one that the token may use.
  useLayoutEffect(() => {
    if (isBarred && usable[0] && /^#?\/?$/.test(location.hash))
      location.replace(`#/${usable[0].id}`);
  });
  if (!signedIn) return <SignIn />;

  const View = current?.view ?? NotFound;
  return (
    <div class="shell">
      <button type="button" class="skip button" onClick={() => main.current?.focus()}>
        Skip to content
      </button>
      <header class="sidebar">
        <Brand />
        <a class="site" href="/" target="_blank" rel="noopener" title="Open the site">
          <span>{signedIn.zone.name}</span>
          <ExternalLink size={13} aria-hidden />
        </a>
        <nav aria-label="Pages">
          {usable.map(({ id, title, icon: Icon }) => (
            <a key={id} href={`#/${id}`} aria-current={id === current?.id ? "page" : undefined}>
              <Icon size={16} aria-hidden />
              {title}
            </a>
          ))}
        </nav>
        <div class="sidebar-actions">
          <Button variant="quiet" icon={LogOut} onClick={signOut}>
            Sign out
          </Button>
          <ThemeButton />
        </div>
      </header>
      <main ref={main} tabIndex={-1}>
        <Boundary key={current?.id}>
          {isBarred ? (
            <Page title={current.title}>
              <Empty title="This token may not use this page">
                It needs {current.needs?.join(" or ")}.
                {usable.length === 0 && " Its scopes are for agents, and open no page here."}
              </Empty>
            </Page>
          ) : (
            <View />
          )}
        </Boundary>
      </main>
      {isRefused && <SignInAgain />}
    </div>
  );
}

/** Keeps the navigation alive when a page throws. */
function Boundary({ children }: { children: ComponentChildren }) {
  const [error, retry] = useErrorBoundary((cause) => console.error(cause));
  return error ? <ErrorNotice error={error} retry={retry} /> : children;
}

const NotFound = () => (
  <Page title="Not found">
    <Empty title="The dashboard has no such page">Pick one from the menu.</Empty>
  </Page>
);
