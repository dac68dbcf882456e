import { Database, Fingerprint, type LucideIcon, Shield } from "lucide-preact";
import type { FunctionComponent } from "preact";
import { CachePage } from "./cache/index.tsx";
import { FirewallPage } from "./firewall/index.tsx";
import { HashListsPage } from "./hash-lists/index.tsx";

interface PageEntry {
  /** The page's address: `#/<id>`. */
  id: string;
  title: string;
  icon: LucideIcon;
  view: FunctionComponent;
}

/** The menu, in order. The first entry is the home page. */
export const PAGES: readonly PageEntry[] = [
  { id: "cache", title: "Cache", icon: Database, view: CachePage },
  { id: "firewall", title: "Firewall", icon: Shield, view: FirewallPage },
  { id: "hash-lists", title: "Hash lists", icon: Fingerprint, view: HashListsPage },
];
