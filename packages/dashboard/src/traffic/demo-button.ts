// Loaded by the demo site, to give its "Send sample traffic" button the dashboard's behaviour.
import { browseSite, PAGE_VIEWS } from "./browse.ts";

const button = document.querySelector<HTMLButtonElement>("button[data-traffic]");

button?.addEventListener("click", async () => {
  button.disabled = true;
  button.textContent = await browseSite(({ pages }) => {
    button.textContent = `Page ${pages} of ${PAGE_VIEWS}…`;
  }).then(
    ({ requests }) => `Sent ${requests} requests. Send more`,
    () => "Selvedge did not answer. Try again",
  );
  button.disabled = false;
});
