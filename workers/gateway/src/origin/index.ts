import type { Handler } from "../visit.ts";

export const origin: Handler = ({ request, url, config }) =>
  fetch(new Request(`${config.origin?.replace(/\/$/, "")}${url.pathname}${url.search}`, request), {
    redirect: "manual",
  });
