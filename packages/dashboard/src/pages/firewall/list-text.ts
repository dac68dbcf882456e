import type { ItemInput, NamedList } from "@selvedge/rules";

type Kind = NamedList["kind"];

/** Values are apart by lines, spaces, commas or semicolons; `#` starts a line's comment. */
export function parseItems(text: string, kind: Kind): ItemInput[] {
  return text.split(/\r\n?|\n/).flatMap((line, index) => {
    const [values = "", ...rest] = line.split("#");
    const comment = rest.join("#").trim() || undefined;
    return (values.match(/[^\s,;"]+/g) ?? []).map((value): ItemInput => {
      if (kind === "ip") return { ip: value, comment };
      if (kind === "hostname") return { hostname: { url_hostname: value }, comment };
      const digits = /^(?:AS)?(\d+)$/i.exec(value)?.[1];
      if (!digits) throw new Error(`Line ${index + 1}: “${value}” is not an AS number.`);
      return { asn: Number(digits), comment };
    });
  });
}

export function formatItems(items: readonly ItemInput[]): string {
  return items
    .map(({ ip, asn, hostname, comment }) => {
      const value = ip ?? asn ?? hostname?.url_hostname;
      return comment ? `${value}  # ${comment.replace(/\s+/g, " ")}` : value;
    })
    .join("\n");
}
