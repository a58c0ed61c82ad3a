// anywidget sends and saves this file with every widget, so it only finds the real code: in the
// lab extension, or else in a bundle that the kernel sends once to each page.
const WIDGETS = Symbol.for('jupyter-pty:widgets:1');
const REQUEST = Symbol.for('jupyter-pty:widgets:1:request');
const TIMEOUT_MS = 5000;

async function askKernel(model) {
  const bytes = await new Promise((resolve) => {
    model.on('msg:custom', ({ type }, buffers) => type === 'bundle' && resolve(buffers[0]));
    model.send({ type: 'bundle' });
  });
  const url = URL.createObjectURL(new Blob([bytes], { type: 'text/javascript' }));
  const widgets = await import(url);
  URL.revokeObjectURL(url);
  globalThis[WIDGETS] ??= () => widgets;
}

async function load(model) {
  if (!globalThis[WIDGETS] && globalThis[REQUEST]) {
    // Another widget has asked already, but its kernel may never answer.
    const timeout = new Promise((resolve) => setTimeout(resolve, TIMEOUT_MS));
    await Promise.race([globalThis[REQUEST], timeout]);
  }
  if (!globalThis[WIDGETS]) {
    await (globalThis[REQUEST] = askKernel(model));
  }
  return globalThis[WIDGETS]();
}

export default {
  async render({ model, el }) {
    el.textContent = 'Loading jupyter-pty…';
    const { render } = await load(model);
    el.textContent = '';
    return render({ model, el });
  },
};
