import { ensure } from '../api/collections.ts';

/** Whose a key is: its namespace's, or else its own. */
export function tenantOf(key: string): string {
  return key.slice(0, key.indexOf('/') + 1) || key;
}

/** Keys that wait. Tenants take turns, and each one's keys keep their order. */
export class Lane {
  readonly #byTenant = new Map<string, Set<string>>();
  #size = 0;

  get size(): number {
    return this.#size;
  }

  add(key: string): void {
    const keys = ensure(this.#byTenant, tenantOf(key), () => new Set<string>());
    if (!keys.has(key)) this.#size++;
    keys.add(key);
  }

  delete(key: string): void {
    const keys = this.#byTenant.get(tenantOf(key));
    if (keys?.delete(key)) this.#size--;
    if (keys?.size === 0) this.#byTenant.delete(tenantOf(key));
  }

  /** Removes the first key of the first tenant that may run, who then goes to the back. */
  take(mayRun: (tenant: string) => boolean): string | undefined {
    for (const [tenant, keys] of this.#byTenant) {
      const [key] = keys;
      if (key === undefined || !mayRun(tenant)) continue;
      this.delete(key);
      if (this.#byTenant.delete(tenant)) this.#byTenant.set(tenant, keys);
      return key;
    }
    return undefined;
  }
}
