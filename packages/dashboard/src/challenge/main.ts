import { answerTest, CHALLENGE_PATH } from "@selvedge/challenge/work";

/** Tries between two pauses, in which the page can draw and a screen reader can speak. */
const TRIES_PER_TURN = 20_000;

const puzzle = document.querySelector("main")?.dataset.puzzle ?? "";
const button = document.querySelector("button");

function say(text: string): void {
  document.querySelector("[role=status]")?.replaceChildren(text);
}

/** A timer would do, but browsers slow timers to one a second in a tab that is not in front. */
function pause(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
}

async function solve(): Promise<number> {
  const isAnswer = answerTest(puzzle);
  for (let answer = 0; ; answer++) {
    if (answer % TRIES_PER_TURN === 0) await pause();
    if (isAnswer(answer)) return answer;
  }
}

async function pass(): Promise<void> {
  say("Checking…");
  const query = new URLSearchParams({ puzzle, answer: String(await solve()) });
  const redeemed = await fetch(`${CHALLENGE_PATH}?${query}`, { method: "POST" });
  if (!redeemed.ok)
    return say("The check has expired, or your connection changed. Reload this page.");
  // Without this, a browser that refuses the cookie would reload for ever.
  const kept = await fetch(CHALLENGE_PATH);
  if (!kept.ok)
    return say("The check needs a cookie. Allow cookies for this site, and reload this page.");
  say("Done. Opening the page…");
  location.reload();
}

const start = () => pass().catch(() => say("The site did not answer. Reload this page."));

if (button) button.addEventListener("click", start, { once: true });
else start();
