export interface Tally {
  added: number;
  duplicates: number;
}

export function describeTally({ added, duplicates }: Tally): string {
  return `${added.toLocaleString("en-US")} added, ${duplicates.toLocaleString("en-US")} already listed`;
}
