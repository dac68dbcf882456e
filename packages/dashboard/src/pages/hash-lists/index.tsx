import type { HashList } from "@selvedge/contract/matcher";
import { Plus } from "lucide-preact";
import { useState } from "preact/hooks";
import {
  Async,
  Button,
  Card,
  Empty,
  Grid,
  may,
  Page,
  useParam,
  useResource,
  zoneApi,
} from "../../kit/index.ts";
import { EntriesCard } from "./entries.tsx";
import { ImageTest } from "./image-test.tsx";
import { ListDialog } from "./list-dialog.tsx";
import { ListTable } from "./lists.tsx";
import { ScreeningCard } from "./screening.tsx";
import "./hash-lists.css";

export function HashListsPage() {
  const lists = useResource((signal) =>
    zoneApi<HashList[]>("/hash_lists", { query: { per_page: 1000 }, signal }),
  );
  const [chosen, choose] = useParam("list");
  const [creating, setCreating] = useState(false);
  const mayWrite = may("hash_lists:write");
  const all = lists.data ?? [];
  const list = all.find(({ name }) => name === chosen) ?? all[0];

  return (
    <Page
      title="Hash lists"
      description="Recognise known images, even when they are resized, mirrored, framed or cropped."
      actions={
        mayWrite && (
          <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
            New list
          </Button>
        )
      }
    >
      <Card title="Lists">
        <Async of={lists}>
          {(rows) =>
            rows.length === 0 ? (
              <Empty title="No lists yet">
                A list keeps hashes of each image, and never the image itself.
              </Empty>
            ) : (
              <ListTable
                lists={rows}
                chosen={list?.name}
                onChoose={choose}
                onChange={lists.reload}
              />
            )
          }
        </Async>
      </Card>
      {list && (
        <>
          <Grid key={list.name}>
            {mayWrite && <EntriesCard list={list} onChange={lists.reload} />}
            <ImageTest list={list} onChange={lists.reload} />
          </Grid>
          <ScreeningCard names={all.map(({ name }) => name)} />
        </>
      )}
      {creating && (
        <ListDialog
          taken={all.map(({ name }) => name)}
          onClose={() => setCreating(false)}
          onSaved={(name) => {
            choose(name);
            lists.reload();
          }}
        />
      )}
    </Page>
  );
}
