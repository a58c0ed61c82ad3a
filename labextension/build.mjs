// Builds the lab extension and the widgets' own bundle from the same sources. `npm run lint` checks
// the types.
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

import { build } from 'esbuild';

const locate = (name) => fileURLToPath(import.meta.resolve(name));

async function buildLabExtension() {
  rmSync('lib', { recursive: true, force: true });
  await build({ entryPoints: ['src/**/*.ts'], outdir: 'lib', target: 'es2022' });
  const builder = locate('@jupyter/builder/lib/build-labextension.js');
  const core = locate('@jupyterlab/core-meta/core.package.json');
  execFileSync(process.execPath, [builder, '--core-package-file', core, '.'], { stdio: 'inherit' });
}

async function buildWidgets() {
  const bundling = { bundle: true, minify: true, target: 'es2022' };
  const styles = await build({ ...bundling, entryPoints: ['style/index.css'], write: false });
  await build({
    ...bundling,
    entryPoints: ['src/widgets/standalone.ts'],
    format: 'esm',
    define: { BUNDLED_STYLES: JSON.stringify(styles.outputFiles[0].text) },
    banner: {
      js: `/* Includes xterm.js.\n${readFileSync(locate('@xterm/xterm/LICENSE'), 'utf8')}*/`,
    },
    outfile: '../jupyter_pty/notebook/static/widgets.js',
  });
}

await buildLabExtension();
await buildWidgets();
