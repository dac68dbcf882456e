import type { ItemInput, ListedRedirect } from "@selvedge/rules/lists";
import { Download, Search, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import {
  type ApiRequest,
  Async,
  apiFetch,
  Badge,
  Button,
  type Column,
  Empty,
  ErrorNotice,
  Form,
  Row,
  saveFile,
  Table,
  TextField,
  useAction,
  useResource,
} from "../../kit/index.ts";
import type { ListSummary } from "./kinds.ts";

const PAGE_SIZE = 10;
const DOWNLOAD_PAGE_SIZE = 10_000;

const OPTIONS = [
  ["include_subdomains", "Subdomains"],
  ["subpath_matching", "Subpaths"],
  ["preserve_path_suffix", "Keeps rest of path"],
  ["preserve_query_string", "Keeps query"],
] as const;

const code = (text: unknown) => <span class="list-value">{String(text)}</span>;
const nameOf = ({ ip, asn, hostname, redirect }: ItemInput) =>
  ip ?? asn ?? hostname?.url_hostname ?? redirect?.source_url;

const VALUE_COLUMNS: Column<ItemInput>[] = [
  { header: "Value", wide: true, cell: (item) => code(nameOf(item)) },
  { header: "Comment", wide: true, cell: ({ comment }) => comment },
];

const REDIRECT_COLUMNS: Column<ItemInput>[] = [
  { header: "From", wide: true, cell: (item) => code(nameOf(item)) },
  { header: "To", wide: true, cell: ({ redirect }) => code(`→ ${redirect?.target_url}`) },
  { header: "Options", cell: ({ redirect }) => redirect && <Options redirect={redirect} /> },
];

function Options({ redirect }: { redirect: ListedRedirect }) {
  return (
    <Row>
      <Badge>{redirect.status_code}</Badge>
      {OPTIONS.map(([key, label]) => redirect[key] && <Badge key={key}>{label}</Badge>)}
    </Row>
  );
}

async function readPage(path: string, request: ApiRequest) {
  const page: { result: ItemInput[]; result_info: { cursors: { after?: string } } } = await (
    await apiFetch(path, request)
  ).json();
  return { items: page.result, after: page.result_info.cursors.after };
}

/** Saves every item, as JSON that can be imported again. */
async function download(path: string, name: string): Promise<void> {
  const parts: string[] = [];
  for (let cursor: string | undefined = "0"; cursor; ) {
    const page = await readPage(path, { query: { cursor, per_page: DOWNLOAD_PAGE_SIZE } });
    for (const { id, created_on, modified_on, ...item } of page.items) {
      parts.push(JSON.stringify(item));
    }
    cursor = page.after;
  }
  saveFile(`${name}.json`, new Blob([`[\n${parts.join(",\n")}\n]\n`]));
}

/** A list's items, a page at a time: there may be a million. */
export function Items({
  path,
  list,
  onRemove,
}: {
  path: string;
  list: ListSummary;
  onRemove?: (id?: string) => Promise<unknown>;
}) {
  const [typed, setTyped] = useState("");
  /** The cursor of each page from the second to this one. */
  const [{ search, cursors }, setPlace] = useState({ search: "", cursors: [] as string[] });
  const page = useResource(
    (signal) =>
      readPage(path, { query: { search, cursor: cursors.at(-1), per_page: PAGE_SIZE }, signal }),
    [search, cursors],
    { refreshOn: `${list.modified_on} ${list.num_items}` },
  );
  const [error, setError] = useState<Error>();
  const remove = ({ id }: ItemInput) => {
    setError(undefined);
    onRemove?.(id).catch(setError);
  };
  const save = useAction(() => download(path, list.name));
  const find = useAction(async () => setPlace({ search: typed.trim(), cursors: [] }));
  const removal: Column<ItemInput> = {
    header: "Remove",
    end: true,
    cell: (item) => (
      <Button
        variant="quiet"
        icon={Trash2}
        label={`Remove ${nameOf(item)}`}
        onClick={() => remove(item)}
      />
    ),
  };
  const turnTo = (next: string[]) => () => setPlace({ search, cursors: next });
  return (
    <section class="stack" aria-label="Listed">
      <Form action={find}>
        <div class="list-search">
          <TextField label="Search the list" value={typed} onChange={setTyped} />
          <Button type="submit" icon={Search} busy={page.loading}>
            Search
          </Button>
        </div>
      </Form>
      <ErrorNotice error={error ?? save.error} />
      <Async of={page}>
        {({ items, after }) => (
          <>
            <Table
              label={`In $${list.name}`}
              rows={items}
              empty={<Empty title={search ? "Nothing matches" : "Nothing is listed"} />}
              columns={[
                ...(list.kind === "redirect" ? REDIRECT_COLUMNS : VALUE_COLUMNS),
                ...(onRemove ? [removal] : []),
              ]}
            />
            <Row>
              <Button
                disabled={page.loading || cursors.length === 0}
                onClick={turnTo(cursors.slice(0, -1))}
              >
                Previous
              </Button>
              <Button disabled={page.loading || !after} onClick={turnTo([...cursors, after ?? ""])}>
                Next
              </Button>
              <Button icon={Download} busy={save.pending} onClick={save.run}>
                Download all
              </Button>
            </Row>
          </>
        )}
      </Async>
    </section>
  );
}
