/** Finds what may be the names of files in a line of output. */

export interface IMention {
  /** Its place in the text. */
  start: number;
  end: number;
  path: string;
  line: number | null;
  column: number | null;
}

/** As Python, shells, compilers and tsc give it. */
const PLACE = String.raw`(?:(?:, line |: line |:|\()(?<line>\d{1,9})(?:[:,](?<column>\d{1,9}))?)?`;
const QUOTED = new RegExp(String.raw`(["'])(?<path>[^"']{1,400})\1${PLACE}`, 'gu');
const BARE = new RegExp(String.raw`(?<path>[\p{L}\p{M}\p{N}_.~/@+%-]+)${PLACE}`, 'gu');
const URL = /\w{1,12}:\/\/\S*/g;

/** Those in quotes come first, since a part of one may look like a path too. */
export function findMentions(text: string): IMention[] {
  const withoutUrls = text.replace(URL, (url) => ' '.repeat(url.length));
  const matches = [...withoutUrls.matchAll(QUOTED), ...withoutUrls.matchAll(BARE)];
  return matches.flatMap(({ 0: whole, index: start, groups = {} }) => {
    // A sentence may end in a path.
    const [path = '', dots = ''] = (groups.path ?? '').split(/(\.{1,3})$/);
    const [line, column] = [Number(groups.line) || null, Number(groups.column) || null];
    const isLikely = /\/[^/]|\.\p{L}\w*$/u.test(path) || line !== null;
    const end = start + whole.length - dots.length;
    return isLikely && /\p{L}/u.test(path) ? [{ start, end, path, line, column }] : [];
  });
}
