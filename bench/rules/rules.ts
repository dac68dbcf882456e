const PATH = "http.request.uri.path";

/** The ways in which owners usually choose requests. None matches the benchmark's. */
const FILTERS = [
  (n: number) => `${PATH} eq "/page-${n}"`,
  (n: number) => `starts_with(${PATH}, "/section-${n}/")`,
  (n: number) => `http.host eq "shop-${n}.example.com"`,
  (n: number) => `http.request.full_uri wildcard "http*://old-${n}.example.com/*"`,
  (n: number) => `${PATH} matches r"^/posts/${n}/\\d+-[a-z-]+$"`,
  (n: number) => `${PATH} in {"/a-${n}" "/b-${n}"} and not ip.src in {10.${n}.0.0/16}`,
  (n: number) => `http.cookie contains "preview_${n}="`,
  (n: number) => `${PATH}.extension in {"x${n}" "zip"}`,
];

let count = 0;

function rules(amount: number, action: string, fields: object) {
  return Array.from({ length: amount }, () => {
    const n = count++;
    return { expression: FILTERS[n % FILTERS.length]?.(n), action, ...fields };
  });
}

const using = (action_parameters: object) => ({ action_parameters });
const setHeaders = (headers: Record<string, string>) =>
  using({
    headers: Object.fromEntries(
      Object.entries(headers).map(([name, value]) => [name, { operation: "set", value }]),
    ),
  });
const forAll = (action: string, fields: object) => ({ expression: "true", action, ...fields });

/** 95 rules. The three `forAll` act on each hit. */
export const RULESETS = {
  http_request_dynamic_redirect: rules(
    20,
    "redirect",
    using({ from_value: { target_url: { value: "https://example.org/" } } }),
  ),
  http_request_transform: rules(
    12,
    "rewrite",
    using({ uri: { path: { expression: `concat("/v2", ${PATH})` } } }),
  ),
  http_config_settings: rules(6, "set_config", using({ polish: "off" })),
  http_request_origin: rules(8, "route", using({ host_header: "app.example.com" })),
  http_request_firewall_custom: rules(12, "block", {}),
  http_ratelimit: rules(4, "block", {
    ratelimit: { characteristics: ["ip.src"], period: 60, requests_per_period: 10 },
  }),
  http_request_late_transform: [
    ...rules(7, "rewrite", setHeaders({ "x-section": "1" })),
    forAll("rewrite", setHeaders({ "x-edge": "1" })),
  ],
  http_request_cache_settings: [
    ...rules(9, "set_cache_settings", using({ cache: false })),
    forAll("set_cache_settings", using({ cache: true })),
  ],
  http_custom_errors: [
    ...rules(2, "serve_error", using({ content: "Sorry" })),
    ...rules(1, "serve_maintenance", using({ content: "Closed" })),
  ],
  http_response_headers_transform: [
    ...rules(11, "rewrite", setHeaders({ "x-robots-tag": "noindex" })),
    forAll(
      "rewrite",
      setHeaders({
        "x-frame-options": "DENY",
        "x-content-type-options": "nosniff",
        "referrer-policy": "same-origin",
      }),
    ),
  ],
};

export const PAGE_RULES = Array.from({ length: 5 }, (_, n) => ({
  targets: [
    { target: "url", constraint: { operator: "matches", value: `*example.com/archive-${n}/*` } },
  ],
  actions: [{ id: "cache_level", value: "bypass" }],
  status: "active",
}));
