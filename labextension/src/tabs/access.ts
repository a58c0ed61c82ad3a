/** The switch by which a person says what agents may do with a terminal. */

import type { AgentAccess } from '../api/generated';
import { element } from '../dom';

export const ACCESS_LEVELS: Record<AgentAccess, { label: string; meaning: string }> = {
  full: { label: 'Full', meaning: 'Agents may read this terminal, run commands and type in it' },
  read: { label: 'Read', meaning: 'Agents may only read this terminal' },
  none: { label: 'None', meaning: 'Agents cannot see this terminal' },
};

export class AccessSwitch {
  readonly node = element('div', 'jp-pty-access', element('span', '', 'Agents'));
  private readonly buttons = new Map<AgentAccess, HTMLButtonElement>();

  constructor(onChoice: (access: AgentAccess) => void) {
    this.node.setAttribute('role', 'group');
    this.node.setAttribute('aria-label', 'Agent access');
    for (const access of Object.keys(ACCESS_LEVELS) as AgentAccess[]) {
      const button = element('button', '', ACCESS_LEVELS[access].label);
      button.title = ACCESS_LEVELS[access].meaning;
      button.addEventListener('click', () => onChoice(access));
      this.buttons.set(access, this.node.appendChild(button));
    }
  }

  /** It shows what the host enforces, so a click that failed does not look as if it held. */
  show(current: AgentAccess | undefined): void {
    for (const [access, button] of this.buttons) {
      button.setAttribute('aria-pressed', String(access === current));
    }
  }
}
