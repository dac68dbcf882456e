/** Why a body that may hold an image could not be checked. The message goes into the event. */
export class Unscreenable extends Error {
  override name = "Unscreenable";
}
