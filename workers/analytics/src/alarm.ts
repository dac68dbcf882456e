/** Makes sure that an object's alarm rings by `time`. Setting one is a billed write; asking is not. */
export async function ringBy(storage: DurableObjectStorage, time: number): Promise<void> {
  const set = await storage.getAlarm();
  if (set === null || set > time) await storage.setAlarm(time);
}
