/** The entry of widgets.js, which the kernel sends to a page that lacks the lab extension. */

import { element } from '../dom';
import { preferences } from '../view/preferences';

/** style/index.css, put here by build.mjs. */
declare const BUNDLED_STYLES: string;

document.head.append(element('style', '', BUNDLED_STYLES));
preferences.publish();

export { render } from './render';
