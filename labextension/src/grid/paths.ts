/** The host's paths are absolute. Jupyter's are relative to the server's root. */

import { PathExt } from '@jupyterlab/coreutils';

/** Null for a path outside the root, which the server does not serve. */
export function underRoot(root: string, path: string): string | null {
  if (isWindowsPath(root)) {
    const [prefix, slashed] = [asFolder(withSlashes(root)), withSlashes(path)];
    const start = asFolder(slashed).slice(0, prefix.length);
    return start.toLowerCase() === prefix.toLowerCase() ? slashed.slice(prefix.length) : null;
  }
  const prefix = asFolder(root);
  return asFolder(path).startsWith(prefix) ? path.slice(prefix.length) : null;
}

export function absolute(root: string, path: string): string {
  return isWindowsPath(root)
    ? (asFolder(withSlashes(root)) + path).replace(/\//g, '\\')
    : asFolder(root) + path;
}

/** Where a path that was printed in `folder` leads. On Windows it gets forward slashes. */
export function resolved(folder: string, printed: string): string {
  const onWindows = isWindowsPath(folder);
  const isWhole = printed.startsWith('/') || (onWindows && isWindowsPath(printed));
  const path = isWhole ? printed : `${folder}/${printed}`;
  const slashed = onWindows ? withSlashes(path) : path;
  const start = (onWindows ? /^\/*/.exec(slashed)?.[0] : null) ?? '/';
  return start + PathExt.normalize(slashed);
}

function isWindowsPath(path: string): boolean {
  return /^([a-z]:[\\/]|\\\\)/i.test(path);
}

function withSlashes(path: string): string {
  return path.replace(/\\/g, '/');
}

function asFolder(path: string): string {
  return path.replace(/\/*$/, '/');
}
