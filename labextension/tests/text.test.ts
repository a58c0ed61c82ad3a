/** What the person types into forms, and the phrases that the page builds. */

import { expect, it } from 'vitest';

import { parseVariables, profileChanges, profileFields } from '../src/manage/profile';
import { describeDuration, shorten } from '../src/wording';

const PROFILE = {
  env: { KEPT: 'a=b', API_TOKEN: '***', CERTIFICATE: 'one\ntwo', OLD: '1' },
  startup_commands: ['if true; then\n  ls\nfi'],
};

it('reads variables with empty values, equals signs and blank lines', () => {
  expect(parseVariables('A=1\n\n  B=x=y \nC=')).toEqual({ A: '1', B: 'x=y ', C: '' });
});

it('names the line that is no variable', () => {
  expect(() => parseVariables('A=1\nexport B=2')).toThrow('“export B=2” is not');
});

it('changes nothing when a profile is saved as it was shown', () => {
  const { variables, startup } = profileFields(PROFILE);
  expect(profileChanges(PROFILE, { variables: variables.value, startup: startup.value })).toEqual({
    set_env: {},
    unset_env: [],
    startup_commands: null,
  });
});

it("sends what was edited, but neither a secret's mask nor a value that was not shown", () => {
  const edited = { variables: 'KEPT=a=b\nAPI_TOKEN=***\nNEW=2', startup: '' };
  expect(profileChanges(PROFILE, edited)).toEqual({
    set_env: { NEW: '2' },
    unset_env: ['OLD'],
    startup_commands: [],
  });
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
