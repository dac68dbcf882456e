/**
 * Brings a Durable Object's database up to date. `steps[n]` takes it from version n to n + 1,
 * so a released step is never edited: a change is a new step at the end.
 */
export function migrate(storage: DurableObjectStorage, steps: readonly string[]): void {
  const { sql } = storage;
  storage.transactionSync(() => {
    sql.exec("CREATE TABLE IF NOT EXISTS schema_versions (version INTEGER PRIMARY KEY)");
    const { current } = sql
      .exec<{ current: number }>("SELECT count(*) AS current FROM schema_versions")
      .one();
    if (current > steps.length) {
      throw new Error(
        `This data has schema version ${current}, and this release reads up to ${steps.length}`,
      );
    }
    for (const [index, step] of steps.slice(current).entries()) {
      sql.exec(step);
      sql.exec("INSERT INTO schema_versions VALUES (?)", current + index + 1);
    }
  });
}
