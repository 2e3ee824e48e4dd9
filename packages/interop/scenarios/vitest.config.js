import { defineConfig } from 'vitest/config';

// Each file starts its own control plane and programs, so the files take turns.
export default defineConfig({
  test: {
    include: ['*.test.ts'],
    setupFiles: ['../src/hooks.ts'],
    reporters: ['verbose'],
    fileParallelism: false,
    testTimeout: 300_000,
    hookTimeout: 600_000,
    expect: { poll: { timeout: 60_000, interval: 200 } },
  },
});
