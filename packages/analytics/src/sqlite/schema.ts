/** The steps of `migrate`. */
export const SCHEMA = [
  `
  -- The ID of every batch taken, so that one sent again counts once.
  CREATE TABLE batches (id TEXT PRIMARY KEY) WITHOUT ROWID;

  -- Batches that wait to be folded into a segment.
  CREATE TABLE staged (dataset TEXT NOT NULL, size INTEGER NOT NULL, body BLOB NOT NULL);

  CREATE TABLE segments (
    id TEXT PRIMARY KEY,
    dataset TEXT NOT NULL,
    size INTEGER NOT NULL,
    minTime INTEGER NOT NULL,
    maxTime INTEGER NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('open', 'full', 'moved'))
  ) WITHOUT ROWID;

  CREATE TABLE columns (
    segment TEXT NOT NULL,
    field TEXT NOT NULL,
    header INTEGER NOT NULL,
    dictionary BLOB NOT NULL,
    data BLOB NOT NULL,
    UNIQUE (segment, field)
  );`,
];
