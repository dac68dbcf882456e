const MEMBERS = "AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IT LT LU LV MT NL PL PT RO SE SI SK";
/** Parts of a member that have a country code of their own. */
const REGIONS = "AX GF GP MF MQ RE YT";

export const EUROPEAN_UNION: ReadonlySet<string> = new Set(`${MEMBERS} ${REGIONS}`.split(" "));
