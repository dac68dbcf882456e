import { Page } from "../../kit/index.ts";

export const HashListsPage = () => <Page title="Hash lists" />;
