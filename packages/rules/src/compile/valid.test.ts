import { describe, expect, it } from "vitest";
import { compileFilter, compileValue, Facts, type RequestFacts } from "../index.ts";
import { openList } from "../lists/list.ts";

const request: RequestFacts = {
  method: "POST",
  url: new URL("https://shop.example.com//%61dmin/Report.PDF?q=caf%c3%a9+au+lait&tag=a&tag=b&flag"),
  headers: new Headers({
    "user-agent": "Mozilla/5.0 ExampleBot/2.1",
    cookie: "session=abc=; %74heme=dark",
    "accept-language": "en;q=0.5, de-CH, fr;q=0",
    "content-type": "Application/X-WWW-Form-Urlencoded; charset=utf-8",
    "x-json": '{"user":{"roles":["a","admin"],"age":7}}',
    "x-base64": "aGVsbG8=",
  }),
  ip: "192.0.2.77",
  time: 1_700_000_000_999,
  country: "DE",
  region: "Bavaria",
  city: "Munich",
  asn: 64500,
  scores: { score: 12, sqli: 12, xss: 90, rce: 95, class: "attack" },
  body: { text: "user=%2541nn&role=x", truncated: false },
};

const lists = new Map([
  ["office", openList("ip", { added: ["192.0.2.64/26", "2001:db8::/32"] })],
  ["shops", openList("hostname", { added: ["*.example.com"] })],
  ["apex", openList("hostname", { added: ["example.com"] })],
  ["networks", openList("asn", { added: ["64500"] })],
]);

function matches(source: string, changes: Partial<RequestFacts> = {}): boolean {
  const filter = compileFilter(source, { list: (name) => lists.get(name) });
  return filter.matches(new Facts({ ...request, ...changes }));
}

const lines = (text: string) => text.trim().split(/\n\s*/);

describe("expressions", () => {
  it.each(
    lines(String.raw`
      true
      ssl and http.host eq "shop.example.com" && http.request.method != "GET"
      http.request.uri.path eq "/admin/Report.PDF"
      raw.http.request.uri.path eq "//%61dmin/Report.PDF"
      http.request.uri.path.extension in {"pdf" "zip"}
      http.request.uri eq "/admin/Report.PDF?q=caf%C3%A9+au+lait&tag=a&tag=b&flag"
      http.request.full_uri wildcard "HTTPS://*.example.com/admin/*"
      http.request.uri.path strict wildcard "*.PDF"
      http.user_agent contains "Bot" and http.user_agent ~ "(?i)examplebot/\d+\.\d$"
      http.user_agent matches r#"^[^"]+$"#
      cf.waf.score le 20 and cf.waf.score.xss > 50 and cf.waf.score.class eq "attack"
      cf.waf.score in {1..5 10..12} and cf.waf.score eq 0xc and cf.waf.score eq 014
      cf.waf.score & 4 and cf.waf.score ge -1 and http.host lt "t"
      ip.src eq 192.0.2.77 and ip.src in {10.0.0.0/8 fe80::/10 192.0.2.70..192.0.2.80}
      ip.src in $office and http.host in $shops and ip.src.asnum in $networks
      cidr(ip.src, 24, 48) eq 192.0.2.0 and to_string(cidr6(ip.src, 48)) eq "192.0.2.77"
      ip.src.country eq "DE" and ip.geoip.country eq "DE"
      http.request.cookies["session"][0] eq "abc=" and http.request.cookies["theme"][0] eq "dark"
      http.request.uri.args["tag"][1] eq "b" and http.request.uri.args["flag"][0] eq ""
      any(http.request.uri.args["tag"][*] eq "b") and all(http.request.uri.args["tag"][*] ne "c")
      any(http.request.uri.args.names[*] eq "tag" and http.request.uri.args.values[*] eq "b")
      any(http.request.uri.args[*][*] eq "b") and any(http.request.uri.args[*][0] eq "a")
      all(not http.request.uri.args.names[*] eq "x")
      any(upper(http.request.headers.names[*])[*] eq "COOKIE")
      any(starts_with(http.request.headers.values[*], "Mozilla"))
      http.request.headers["User-Agent"][0] contains "Mozilla"
      http.request.accepted_languages[0] eq "de-CH" and len(http.request.accepted_languages) eq 2
      url_decode(http.request.uri.args["q"][0]) eq "caf\xc3\xa9 au\040lait"
      len(url_decode(http.request.uri.args["q"][0])) eq 13
      url_decode(http.request.body.form["user"][0], "r") eq "Ann"
      url_decode(http.request.body.form["user"][0]) eq "%41nn"
      http.request.body.size eq 19 and not http.request.body.truncated
      ends_with(lower(http.request.uri.path), ".pdf")
      concat(http.request.method, ":", cf.waf.score) eq "POST:12"
      substring(http.host, 0, 4) eq "shop" and substring(http.host, -3) eq "com"
      remove_bytes(http.host, ".e") eq "shopxamplcom"
      decode_base64(http.request.headers["x-base64"][0]) eq "hello"
      lookup_json_string(http.request.headers["x-json"][0], "user", "roles", 1) eq "admin"
      lookup_json_integer(http.request.headers["x-json"][0], "user", "age") eq 7
      has_key(http.request.headers, "cookie") and has_value(http.request.uri.args["tag"], "a")
      join(http.request.uri.args["tag"], "+") eq "a+b"
      http.request.timestamp.sec eq 1700000000 and http.request.timestamp.msec eq 999
      cf.edge.server_port in {80 443} and not http.request.headers.truncated
      ip.src.is_in_european_union and ip.src.region eq "Bavaria" and ip.src.city eq "Munich"
      http.request.headers["absent"][0] ne "x" and http.referer eq ""
      true or true and false
      true or true xor true
      true xor true and false
      not false and !(true ^^ true)
    `),
  )("matches %s", (source) => expect(matches(source)).toBe(true));

  it.each(
    lines(String.raw`
      (true or true) and false
      not true and false
      http.user_agent contains "bot"
      http.request.uri.path strict wildcard "*.pdf"
      http.request.uri.path wildcard "/admin"
      http.request.uri.path wildcard r"/admin/\*"
      cf.waf.score in {} or cf.waf.score in {13..20} or cf.waf.score & 3
      ip.src in {192.0.2.0/26 ::/0} or http.host in $apex
      http.request.headers["absent"][0] eq "" or http.request.uri.args["tag"][2] contains ""
      any(http.request.headers["absent"][*] ne "x") or all(http.request.headers["absent"][*] eq "x")
      starts_with(http.request.cookies["absent"][0], "") or len(http.request.headers["absent"]) ge 0
      any(http.request.uri.args.names[*] eq "q" and http.request.uri.args.values[*] eq "b")
      has_key(http.request.uri.args, "constructor") or ip.src.continent eq ""
      lookup_json_integer(http.request.headers["x-json"][0], "user", "roles", "length") ge 0
      lookup_json_string(http.user_agent, "a") contains ""
      decode_base64(http.user_agent) contains ""
    `),
  )("does not match %s", (source) => expect(matches(source)).toBe(false));

  it.each(
    lines(`
      any(http.request.headers.names[*] eq "User-Agent")
      any(http.request.headers.names[*] in {"X-JSON"}) and http.request.headers.names[0] eq "Accept-Language"
      any(starts_with(http.request.headers.names[*], "X-"))
      has_key(http.request.headers, "Cookie") and has_value(http.request.headers.names, "Cookie")
      not any(http.request.headers[*][*] contains "MOZILLA")
      ip.src.country in {"de" "at"}
      http.request.method in {"get" "post"}
      http.host eq "Example.COM" and http.request.uri.path.extension eq "PDF"
      http.request.uri.path eq "/café/my file.pdf" and ends_with(http.request.uri.path, " file.pdf")
      http.request.uri contains "%c3%a9" and not http.request.uri contains "%2e"
      http.request.full_uri strict wildcard "https://example.com/café/*"
      raw.http.request.full_uri contains "com./" and not raw.http.request.uri contains "é"
    `),
  )("reads a literal as its field spells it: %s", (source) => {
    const url = new URL("https://example.com./caf%c3%a9/my%20file.pdf");
    expect(matches(source, { url })).toBe(true);
  });

  it("reads IPv6 and IPv4-mapped clients", () => {
    expect(matches("ip.src in $office", { ip: "2001:DB8::1" })).toBe(true);
    expect(matches("ip.src eq 192.0.2.1", { ip: "::ffff:192.0.2.1" })).toBe(true);
    const network = 'to_string(cidr6(ip.src, 48)) eq "2001:db8:1::"';
    expect(matches(network, { ip: "2001:db8:1:2::3" })).toBe(true);
  });

  it.each(["GB", undefined])("places the country %s outside the European Union", (country) => {
    expect(matches("not ip.geoip.is_in_european_union", { country })).toBe(true);
  });

  it("gives an unscored request 100", () => {
    expect(matches("cf.waf.score eq 100", { scores: undefined })).toBe(true);
  });

  it("accepts a byte order mark, CRLF, tabs and no-break spaces", () => {
    expect(matches("\uFEFF\r\n\tssl\r\nand\u00a0true\r\n")).toBe(true);
  });

  it("finishes a pattern that would backtrack for ever", () => {
    const headers = new Headers({ "user-agent": `${"a".repeat(30_000)}!b` });
    expect(matches('http.user_agent matches "^(a+)+b$"', { headers })).toBe(false);
  });

  it("reports what it reads, and gives values for characteristics", () => {
    const filter = compileFilter("ip.src in $office or ssl", { list: (name) => lists.get(name) });
    expect([[...filter.fields], [...filter.lists]]).toEqual([["ip.src", "ssl"], ["office"]]);
    const tags = compileValue('http.request.uri.args["tag"]');
    expect(tags.evaluate(new Facts(request))).toEqual(["a", "b"]);
  });
});
