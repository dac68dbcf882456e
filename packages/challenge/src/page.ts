const STYLE = `
:root { color-scheme: light dark; font: 1.125rem/1.5 system-ui, sans-serif }
main { max-width: 34rem; margin: 18vh auto; padding: 0 1.25rem }
h1 { font-size: 1.6rem; line-height: 1.2 }
button { font: inherit; padding: .6rem 1.5rem; cursor: pointer }
small { display: block; margin-top: 2.5rem; overflow-wrap: anywhere }`;

/**
 * The answer to a request that must first pass a challenge. Its script solves `puzzle`, and then
 * asks for the same page again. With `waitsForVisitor`, it starts when a button is pressed.
 */
export function challengePage(page: {
  puzzle: string;
  requestId: string;
  waitsForVisitor: boolean;
}): Response {
  const { puzzle, requestId, waitsForVisitor } = page;
  const html = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="robots" content="noindex">
<title>Checking your browser</title>
<style>${STYLE}</style>
<main data-puzzle="${puzzle}">
<h1>Checking your browser</h1>
<p>To keep automated traffic out, this site has your browser do a short calculation. There is nothing for you to solve.</p>
<noscript><p><strong>The check needs JavaScript. Turn it on, and reload this page.</strong></p></noscript>
<p role="status"></p>
${waitsForVisitor ? '<button type="button" autofocus>Continue</button>' : ""}
<small>If you cannot get past this page, give the site's owner this request ID: ${requestId}</small>
</main>
<script src="/_edge/assets/challenge.js"></script>
`;
  return new Response(html, {
    status: 403,
    headers: {
      "cache-control": "private, no-store",
      "cf-mitigated": "challenge",
      "content-security-policy":
        "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; base-uri 'none'",
      "content-type": "text/html; charset=utf-8",
      "x-content-type-options": "nosniff",
      "x-request-id": requestId,
    },
  });
}
