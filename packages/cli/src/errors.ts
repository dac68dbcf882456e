/** A failure that the user can mend. It is printed without a stack. */
export class UsageError extends Error {
  override name = "UsageError";
}
