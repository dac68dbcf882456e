import {
  Activity,
  Bot,
  Database,
  Fingerprint,
  Gauge,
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
import { PageSpeedPage } from "./page-speed/index.tsx";
import { RulesPage } from "./rules/index.tsx";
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
}

/** The menu, in order. */
export const PAGES: readonly PageEntry[] = [
  { id: "cache", title: "Cache", icon: Database, view: CachePage },
  { id: "rules", title: "Rules", icon: Signpost, view: RulesPage },
  { id: "images", title: "Images", icon: Image, view: ImagesPage },
  { id: "firewall", title: "Firewall", icon: Shield, view: FirewallPage },
  { id: "hash-lists", title: "Hash lists", icon: Fingerprint, view: HashListsPage },
  { id: "vitals", title: "Web Vitals", icon: Activity, view: VitalsPage },
  { id: "page-speed", title: "Speed", icon: Rocket, view: PageSpeedPage },
  { id: "speed", title: "Speed tests", icon: Gauge, view: SpeedPage },
  { id: "agents", title: "Agents", icon: Bot, view: AgentsPage },
  { id: "tokens", title: "Tokens", icon: KeyRound, view: TokensPage },
  { id: "settings", title: "Settings", icon: Settings, view: SettingsPage },
];
