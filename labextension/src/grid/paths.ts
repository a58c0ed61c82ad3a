/** The host's paths are absolute. Jupyter's are relative to the server's root. */

/** Null for a path outside the root, which the server does not serve. */
export function underRoot(root: string, path: string): string | null {
  const prefix = asFolder(root);
  return asFolder(path).startsWith(prefix) ? path.slice(prefix.length) : null;
}

export function absolute(root: string, path: string): string {
  return asFolder(root) + path;
}

function asFolder(path: string): string {
  return path.replace(/\/*$/, '/');
}
