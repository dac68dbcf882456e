import { Play } from "lucide-preact";
import { Button, ErrorNotice, refreshReports, useAction } from "../kit/index.ts";
import { createStore, useStore } from "../kit/store.ts";
import { browseSite, PAGE_VIEWS } from "./browse.ts";

/** Requests show up in the analytics within this time. */
const RECORDING_DELAY_MS = 2000;

// Shared, because the button of the empty state gives way to the toolbar's in the middle of a run.
const pagesViewed = createStore<number | null>(null);

async function sendTraffic(): Promise<void> {
  if (pagesViewed.get() !== null) return;
  pagesViewed.set(0);
  const refresher = setInterval(refreshReports, RECORDING_DELAY_MS);
  try {
    await browseSite(({ pages }) => pagesViewed.set(pages));
  } finally {
    clearInterval(refresher);
    pagesViewed.set(null);
    setTimeout(refreshReports, RECORDING_DELAY_MS);
  }
}

export function TrafficButton({ variant }: { variant: "primary" | "quiet" }) {
  const pages = useStore(pagesViewed);
  const send = useAction(sendTraffic);
  return (
    <>
      <Button variant={variant} icon={Play} busy={pages !== null} onClick={send.run}>
        {pages === null ? "Send sample traffic" : `Page ${pages} of ${PAGE_VIEWS}…`}
      </Button>
      <ErrorNotice error={send.error} />
    </>
  );
}
