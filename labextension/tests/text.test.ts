/** What the person types into forms, and the phrases that the page builds. */

import { expect, it } from 'vitest';

import { joinWords, splitWords } from '../src/sandboxes/fields';
import { describeDuration, shorten } from '../src/wording';

it.each([
  ['-F /a/config \n-p 22 ', ['-F', '/a/config', '-p', '22']],
  [
    `-o 'ProxyCommand=ssh -W %h' a\\ b "c \\"d\\"" ''`,
    ['-o', 'ProxyCommand=ssh -W %h', 'a b', 'c "d"', ''],
  ],
  [`it\\'s \\\n {}`, ["it's", '{}']],
])('splits %j as a shell does, and joins it again', (text, words) => {
  expect(splitWords(text)).toEqual(words);
  expect(splitWords(joinWords(words))).toEqual(words);
});

it('refuses a quote that is not closed', () => {
  expect(() => splitWords('-o "a b')).toThrow('A quote is not closed');
});

it.each([
  [0.04, '0.0 s'],
  [12.4, '12 s'],
  [59.6, '1 min 0 s'],
  [3599.7, '1 h 0 min'],
  [7500, '2 h 5 min'],
])('describes %d seconds as %s', (seconds, text) => {
  expect(describeDuration(seconds)).toBe(text);
});

it('shortens to one line, between characters', () => {
  expect([shorten(' a\n\tb ', 3), shorten('😀😀😀', 2)]).toEqual(['a b', '😀😀…']);
});
