import { expect, test } from 'vitest';

import { findMentions } from '../src/links/mentions';

test.each([
  ['  File "/my code/a.py", line 12, in f', '/my code/a.py', 12, null],
  ['File ~/a.py:12, in f()', '~/a.py', 12, null],
  ['src/main.c:3:14: error', 'src/main.c', 3, 14],
  ['src/a.ts(3,14): error TS2322', 'src/a.ts', 3, 14],
  ['./run.sh: line 7: x: not found', './run.sh', 7, null],
  ['make: *** [Makefile:9: all] Error 1', 'Makefile', 9, null],
  ['FAILED tests/test_a.py::test_b', 'tests/test_a.py', null, null],
  ['Saved --out=résumé/日本.png.', 'résumé/日本.png', null, null],
])('%s names a file', (text, path, line, column) => {
  expect(findMentions(text)[0]).toMatchObject({ path, line, column });
});

test.each(['at 12:30:05 loss 0.25, 3/10 done', 'see https://example.org/a.py:80', 'wait... ok.'])(
  '%s names none',
  (text) => {
    expect(findMentions(text)).toEqual([]);
  },
);
