import { Page } from "../../kit/index.ts";

export const FirewallPage = () => <Page title="Firewall" />;
