import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/*.test.ts'],
    environment: 'happy-dom',
    // Starting a page for each file would take longer than all the tests.
    isolate: false,
    maxWorkers: 1,
  },
});
