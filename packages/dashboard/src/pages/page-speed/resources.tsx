import type { Analysis, Resource } from "@selvedge/contract/page-speed";
import { Badge, Card, formatBytes, Notice, Stat, Stats, Table } from "../../kit/index.ts";

type Side = "origin" | "edge";

const SIDES = { origin: "From the origin", edge: "Through Selvedge" };

export function Resources({ analysis: { url, resources, complete } }: { analysis: Analysis }) {
  const { origin } = new URL(url);
  const nameOf = ({ url }: Resource) =>
    url.startsWith(`${origin}/`) ? url.slice(origin.length) : url;
  const sides = Object.entries(SIDES) as [Side, string][];
  return (
    <Card
      title="Resources"
      description="What the markup names. Other sites' files are not fetched."
    >
      {!complete && <Notice tone="warn">Some files failed, or were left out by a limit.</Notice>}
      <Stats>
        {sides.map(([side, label]) => (
          <Stat
            key={side}
            label={label}
            value={formatBytes(resources.reduce((sum, each) => sum + (each[side]?.bytes ?? 0), 0))}
            hint={`${resources.filter(({ blocking }) => blocking[side]).length} of ${resources.length} block rendering`}
          />
        ))}
      </Stats>
      <Table
        label="Resources"
        rows={resources}
        columns={[
          { header: "File", wide: true, cell: (each) => <code>{nameOf(each)}</code> },
          { header: "Type", cell: ({ type }) => type },
          ...sides.map(([side, header]) => ({
            header,
            end: true,
            cell: (each: Resource) => <Transfer resource={each} side={side} />,
          })),
          { header: "Cache", end: true, cell: ({ edge }) => edge?.cache_status ?? "–" },
        ]}
      />
    </Card>
  );
}

function Transfer({ resource, side }: { resource: Resource; side: Side }) {
  const transfer = resource[side];
  const format = transfer?.compression ?? /^image\/(\w+)/.exec(transfer?.content_type ?? "")?.[1];
  return (
    <>
      {resource.blocking[side] && <Badge tone="warn">Blocks</Badge>}{" "}
      {transfer && transfer.status !== 200 && <Badge tone="bad">{transfer.status}</Badge>}{" "}
      {transfer ? formatBytes(transfer.bytes) : "–"} <span class="muted">{format}</span>
    </>
  );
}
