import { waitFor } from '@deckhands/testkit';

/** Repeats something until the server accepts it. */
export async function insist(description: string, work: () => Promise<unknown>): Promise<void> {
  await waitFor(description, async () => (await work(), true));
}
