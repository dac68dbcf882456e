import type { Scope } from "@selvedge/contract/scopes";
import {
  Activity,
  Bot,
  Database,
  Fingerprint,
  Gauge,
  House,
  Image,
  KeyRound,
  type LucideIcon,
  Rocket,
  Settings,
  Shield,
  Signpost,
} from "lucide-preact";
import type { FunctionComponent } from "preact";
import { AgentsPage } from "./agents/index.tsx";
import { CachePage } from "./cache/index.tsx";
import { FirewallPage } from "./firewall/index.tsx";
import { HashListsPage } from "./hash-lists/index.tsx";
import { ImagesPage } from "./images/index.tsx";
import { OverviewPage } from "./overview/index.tsx";
import { PageSpeedPage } from "./page-speed/index.tsx";
import { RULES_SCOPES, RulesPage } from "./rules/index.tsx";
import { SettingsPage } from "./settings/index.tsx";
import { SpeedPage } from "./speed/index.tsx";
import { TokensPage } from "./tokens/index.tsx";
import { VitalsPage } from "./vitals/index.tsx";

interface PageEntry {
  /** The page's address: `#/<id>`. */
  id: string;
  title: string;
  icon: LucideIcon;
  view: FunctionComponent;
  /** A token with none of these scopes does not get the page. */
  needs?: readonly Scope[];
}

/** The menu, in order. */
export const PAGES: readonly PageEntry[] = [
  { id: "overview", title: "Overview", icon: House, view: OverviewPage, needs: ["analytics:read"] },
  {
    id: "cache",
    title: "Cache",
    icon: Database,
    view: CachePage,
    needs: ["analytics:read", "cache.purge:write"],
  },
  { id: "rules", title: "Rules", icon: Signpost, view: RulesPage, needs: RULES_SCOPES },
  {
    id: "images",
    title: "Images",
    icon: Image,
    view: ImagesPage,
    needs: ["images:read", "analytics:read"],
  },
  {
    id: "firewall",
    title: "Firewall",
    icon: Shield,
    view: FirewallPage,
    needs: ["firewall:read", "analytics:read"],
  },
  {
    id: "hash-lists",
    title: "Hash lists",
    icon: Fingerprint,
    view: HashListsPage,
    needs: ["hash_lists:read"],
  },
  {
    id: "vitals",
    title: "Web Vitals",
    icon: Activity,
    view: VitalsPage,
    needs: ["analytics:read"],
  },
  { id: "page-speed", title: "Speed", icon: Rocket, view: PageSpeedPage, needs: ["speed:read"] },
  { id: "speed", title: "Speed tests", icon: Gauge, view: SpeedPage, needs: ["analytics:read"] },
  {
    id: "agents",
    title: "Agents",
    icon: Bot,
    view: AgentsPage,
    needs: ["tokens:read", "audit:read"],
  },
  { id: "tokens", title: "Tokens", icon: KeyRound, view: TokensPage, needs: ["tokens:read"] },
  {
    id: "settings",
    title: "Settings",
    icon: Settings,
    view: SettingsPage,
    needs: [
      "zone:read",
      "cache:read",
      "images:read",
      "firewall:read",
      "hash_lists:read",
      "speed:read",
    ],
  },
];
