/** A change that cannot be made. `path` leads to the offending part of the request's body. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  readonly kind: "invalid" | "not_found" | "conflict";
  readonly path: readonly PropertyKey[];

  constructor(kind: Refusal["kind"], message: string, path: readonly PropertyKey[] = []) {
    super(message);
    this.kind = kind;
    this.path = path;
  }
}
