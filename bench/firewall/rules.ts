const numbered = (count: number, rule: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => rule(n));

const ranges = (n: number) => numbered(20, (range) => `10.${n}.${range * 8}.0/22`).join(" ");

/** Fifty rules of the usual kinds. None matches the benchmark's requests. */
export const RULES = [
  "cf.waf.score le 20",
  'cf.waf.score.sqli le 40 and http.request.method eq "POST"',
  ...numbered(8, (n) => `http.request.uri.path eq "/admin-${n}" and not ip.src in {${ranges(n)}}`),
  ...numbered(8, (n) => `lower(http.user_agent) contains "crawler-${n}"`),
  ...numbered(6, (n) => `starts_with(http.request.uri.path, "/internal-${n}/")`),
  ...numbered(6, (n) => `ip.src in {${ranges(n)} 2001:db8:${n}::/48}`),
  ...numbered(5, (n) => `http.request.uri.path wildcard "/*/backup-${n}/*.zip"`),
  ...numbered(5, (n) => `http.request.uri.path matches r"^/api/v${n}/users/\\d+/(export|keys)$"`),
  ...numbered(4, (n) => `http.request.uri.path.extension in {"bak${n}" "sql" "env" "ini"}`),
  ...numbered(2, (n) => `any(http.request.headers["x-debug-${n}"][*] eq "1")`),
  ...numbered(2, (n) => `any(http.request.cookies["role"][*] eq "banned-${n}")`),
  ...numbered(2, (n) => `any(http.request.uri.args["action"][*] eq "purge-${n}")`),
].map((expression) => ({ action: "block", expression }));
