/** In Via, as on Cloudflare, so that origins and other resizers can tell these requests. */
export const LOOP_MARK = "image-resizing";

/** Nothing of the visitor's: a result is shared, so it is made from what anybody could fetch. */
export const SOURCE_HEADERS = {
  accept: "image/jpeg,image/png,image/gif,image/*;q=0.8,*/*;q=0.5",
  "accept-encoding": "identity",
  "user-agent": "Selvedge image resizing",
  via: `1.1 ${LOOP_MARK}`,
};
