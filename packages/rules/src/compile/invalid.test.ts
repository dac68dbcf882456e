import { describe, expect, it } from "vitest";
import { compileFilter, ExpressionError, MAX_EXPRESSION_LENGTH } from "../index.ts";
import { openList } from "../lists/list.ts";
import { MAX_NESTING } from "../syntax/parser.ts";

function errorOf(source: string): ExpressionError | undefined {
  try {
    compileFilter(source, {
      list: (name) => (name === "ips" ? openList("ip", { added: [] }) : undefined),
    });
    return undefined;
  } catch (error) {
    if (error instanceof ExpressionError) return error;
    throw error;
  }
}

describe("an invalid expression", () => {
  // ‸ marks the column that the error must name.
  it.each([
    ["‸", "expected a field or a function, found the end"],
    ["ssl and‸", "found the end of the expression"],
    ["ssl ‸AND ssl", "operators are lower case"],
    ["ssl and ‸or ssl", "expected a field"],
    ["(ssl‸", "expected `)`"],
    ['‸http.hots eq "a"', "did you mean `http.host`?"],
    ["‸constructor", "unknown field"],
    ['‸lowr(http.host) eq "a"', "did you mean `lower`?"],
    ['http.host ‸= "a"', "compare with `eq`"],
    ["http.host eq ‸'a'", "straight double quotes"],
    ["http.host eq ‸“a”", "straight double quotes"],
    ['http.host eq ‸"a', "no closing quote"],
    ['http.host eq ‸r#"a"', "no closing quote"],
    ['http.host eq "😀‸\\d"', "unknown escape"],
    ["http.host eq ‸example.com", "expected a value"],
    ["http.host eq ‸1", "expected String, found Integer"],
    ['‸"a" eq "a"', "the field goes before the operator"],
    ["‸http.host", "expected Boolean, found String; compare it"],
    ['cf.waf.score lt ‸"20"', "without quotes"],
    ["cf.waf.score lt ‸2.5", "not a whole number"],
    ["cf.waf.score lt ‸09", "not a whole number"],
    ['cf.waf.score ‸contains "1"', "does not apply to Integer"],
    ["cf.waf.score in {‸5..1}", "ends before it starts"],
    ["cf.waf.score in {1‸, 2}", "spaces separate"],
    ["ip.src eq ‸10.0.0.0/8", "a range goes in a set"],
    ["ip.src eq ‸10.0.0.256", "not an IP address"],
    ["ip.src in {‸10.0.0.0/33}", "not an IP address"],
    ["ip.src in {‸10.0.0.1..::1}", "cannot mix"],
    ["ip.src in ‸$absent", "no list named `absent`"],
    ["http.host in ‸$ips", "holds IP, not String"],
    ['http.host matches ‸"("', "missing closing )"],
    ['http.host matches ‸"(a)\\1"', "invalid escape"],
    ['http.host matches ‸"a{1000}b{1000}c{1000}d{1000}e{1000}"', "over 5000 instructions"],
    ['http.host wildcard ‸"**"', "two stars"],
    ['‸http.request.headers["a"] eq "b"', "[*] inside any()"],
    ['‸http.request.headers["a"][*] eq "b"', "wrap it in any() or all()"],
    ['ssl or ‸http.request.headers["a"][*] eq "b"', "wrap it in any() or all()"],
    ['http.request.headers[‸"a b"][0] eq "b"', "not a header's name"],
    ['http.request.headers[‸0][0] eq "b"', "a map takes"],
    ['http.host[‸0] eq "b"', "cannot be indexed"],
    ["any(‸ssl)", "expected Array<Boolean>"],
    ["‸starts_with(http.host)", "takes 2 arguments, not 1"],
    ["starts_with(http.host, ‸http.request.headers.names[*])", "only the first argument"],
    ["cidr(ip.src, ‸33, 64) eq ::1", "from 1 to 32"],
    ["‸http.response.code eq 401", "counting_expression"],
  ])("%s", (marked, reason) => {
    const error = errorOf(marked.replace("‸", ""));
    expect(error?.reason).toContain(reason);
    expect(error?.column).toBe([...marked].indexOf("‸") + 1);
  });

  it("is shown with a caret under the place, on its own line", () => {
    expect(errorOf("ssl and\r\n  ip.scr eq ::1\r\nor ssl")?.message).toBe(
      [
        "line 2, column 3: unknown field `ip.scr`; did you mean `ip.src`?",
        "  ip.scr eq ::1",
        "  ^^^^^^",
      ].join("\n"),
    );
  });

  it("begins just past each limit", () => {
    const nested = (depth: number) => `${"(".repeat(depth)}ssl${")".repeat(depth)}`;
    expect(errorOf(nested(MAX_NESTING))).toBeUndefined();
    expect(errorOf(nested(MAX_NESTING + 1))?.reason).toContain("nests at most");
    expect(errorOf("ssl".padEnd(MAX_EXPRESSION_LENGTH))).toBeUndefined();
    expect(errorOf("ssl".padEnd(MAX_EXPRESSION_LENGTH + 1))?.reason).toContain("at most 4096");
    expect(errorOf('http.host ~ "a{1000}b{1000}c{1000}d{1000}e{990}"')).toBeUndefined();
  });

  it("is what any cut of a valid one gives, never a crash", () => {
    const source = String.raw`not (any(lower(http.request.headers["a"][*])[*] ~ r#"\d"#) || ip.src in {::1..::9 10.0.0.0/8} && len(http.host) & 0x1f)`;
    expect(errorOf(source)).toBeUndefined();
    for (let cut = 0; cut < source.length; cut++) {
      expect(errorOf(source.slice(0, cut))).toBeInstanceOf(ExpressionError);
    }
  });
});
