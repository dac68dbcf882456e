import type { ConsentDescription } from "@cloudflare/workers-oauth-provider";
import type { UpstreamConfig } from "@selvedge/config";
import type { Grant } from "@selvedge/contract/agents";
import type { Access } from "@selvedge/contract/scopes";
import { html, raw } from "hono/html";
import { STYLE } from "./style.ts";

const MAX_NAME_LENGTH = 60;

/** A second click would cancel the first one's redirect, and find its ticket spent. */
const SUBMIT_ONCE = `let sent = false;
addEventListener("submit", (event) => { if (sent) event.preventDefault(); sent = true; });`;

type Html = ReturnType<typeof html>;

/** A client names itself: drop what is invisible or reorders text, and what would fill the page. */
export function displayName(name: string): string {
  const characters = [...name.replace(/\s+/g, " ").replace(/\p{C}/gu, "").trim()];
  const cut = characters.length > MAX_NAME_LENGTH ? "…" : "";
  return characters.slice(0, MAX_NAME_LENGTH).join("") + cut || "Unnamed app";
}

export function signInPage(problem?: string): Promise<Response> {
  return page(
    problem ? 403 : 200,
    html`<h1>Sign in to connect an app</h1>
      <p class="dim">Next you will see which app is asking, and choose what it may do. It never gets this token.</p>
      ${alert(problem)}
      <form method="post">
        <label>Admin token
          <input type="password" name="token" autocomplete="current-password" required autofocus>
        </label>
        <button>Sign in</button>
      </form>`,
  );
}

interface AreaChoice {
  name: string;
  covers: string;
  offered: Access[];
  chosen: string;
  wantsWrite: boolean;
}

type EarlierGrant = Grant & { replace: boolean };

interface Question {
  client: ConsentDescription;
  ticket: string;
  areas: AreaChoice[];
  earlier: EarlierGrant[];
  problem?: string;
}

export function consentPage({
  client,
  ticket,
  areas,
  earlier,
  problem,
}: Question): Promise<Response> {
  const identity = client.clientDomain
    ? html`It is published by <strong>${client.clientDomain}</strong>.`
    : "It chose this name itself, and nobody has verified it.";
  const isWebsite = client.redirectUri.startsWith("https:") && !client.redirectIsLoopback;
  return page(
    problem ? 400 : 200,
    html`<h1>Allow “<bdi>${displayName(client.clientName)}</bdi>” to use Selvedge?</h1>
      <p>${identity} Access goes to <strong>${client.redirectHost}</strong>.</p>
      ${!isWebsite && html`<p class="warn">That is a program on this computer. Go on only if you have just asked it to connect.</p>`}
      ${alert(problem)}
      <form method="post" action="decision">
        <input type="hidden" name="ticket" value="${ticket}">
        ${areas.map(choice)}
        ${earlier.map(replacement)}
        <button name="decision" value="allow">Allow</button>
        <button name="decision" value="deny">Deny</button>
      </form>`,
    SUBMIT_ONCE,
  );
}

function replacement({ id, createdAt, replace }: EarlierGrant): Html {
  const time = new Date(createdAt).toISOString().slice(0, 16).replace("T", " ");
  return html`<p><label><input type="checkbox" name="replace" value="${id}" ${replace && "checked"}>
    End this app's earlier connection, made ${time} UTC</label></p>`;
}

const LABELS = { none: "None", read: "Read", write: "Write" };

function choice({ name, covers, offered, chosen, wantsWrite }: AreaChoice): Html {
  const option = (access: Access | "none") =>
    html`<label><input type="radio" name="${name}" value="${access}" ${access === chosen && "checked"}> ${LABELS[access]}</label>`;
  return html`<div role="radiogroup" aria-label="${covers}">
    <span>${covers}<small>${name}${wantsWrite && ", which the app asks to change"}</small></span>
    <div>${option("none")}${offered.map(option)}</div>
  </div>`;
}

export function connectPage(
  { name, target }: { name: string; target: string },
  { oauth, user_credential }: UpstreamConfig,
  problem?: string,
): Promise<Response> {
  const field = html`<label>${user_credential === "basic" ? "Your user:password" : "Your token or key"}
    <input type="password" name="value" autocomplete="off" required autofocus></label>`;
  return page(
    problem ? 400 : 200,
    html`<h1>Let “<bdi>${displayName(name)}</bdi>” act as you on ${target}?</h1>
      <p class="warn">Go on only if your own agent has just given you this link. Whoever sent it gets the access.</p>
      <p class="dim">Selvedge keeps the credential encrypted. The agent never sees it.</p>
      ${alert(problem)}
      <form method="post">
        ${!oauth && field}
        <button>${oauth ? `Sign in at ${new URL(oauth.authorize_url).host}` : "Save"}</button>
      </form>`,
  );
}

export function connectedPage(target: string): Promise<Response> {
  return page(200, html`<h1>${target} is connected</h1><p>Tell your agent to try again.</p>`);
}

export function errorPage(status: number, message: string): Promise<Response> {
  return page(
    status,
    html`<h1>The app was not connected</h1>
      ${alert(message)}
      <p class="dim">Start again from the app.</p>`,
  );
}

function alert(message: string | undefined): Html | undefined {
  return message ? html`<p role="alert">${message}</p>` : undefined;
}

async function page(status: number, content: Html, script?: string): Promise<Response> {
  const nonce = crypto.randomUUID();
  const document = await html`<!doctype html>
    <html lang="en">
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>Connect an app · Selvedge</title>
      <style nonce="${nonce}">${raw(STYLE)}</style>
      <main><header>Selvedge</header>${content}</main>
      ${script && html`<script nonce="${nonce}">${raw(script)}</script>`}
    </html>`;
  return new Response(document.toString(), {
    status,
    headers: {
      "content-type": "text/html; charset=utf-8",
      "cache-control": "no-store",
      // No form-action or opener policy: they would cut the way back to the app, and to its window.
      "content-security-policy": `default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'; base-uri 'none'; frame-ancestors 'none'`,
      "referrer-policy": "same-origin",
      "x-frame-options": "DENY",
    },
  });
}
