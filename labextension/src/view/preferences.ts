/** The settings that every view shares. In Lab they are those of its own terminal. */

export interface IPreferences {
  fontFamily: string;
  fontSize: number;
  lineHeight: number;
  macOptionIsMeta: boolean;
  pasteWithCtrlV: boolean;
  screenReaderMode: boolean;
}

export interface ICellSize {
  width: number;
  height: number;
}

const DEFAULTS: IPreferences = {
  fontFamily: 'ui-monospace, monospace',
  fontSize: 13,
  lineHeight: 1,
  macOptionIsMeta: false,
  pasteWithCtrlV: true,
  screenReaderMode: false,
};

class Preferences extends EventTarget {
  current = DEFAULTS;

  update(settings: Partial<IPreferences>): void {
    this.current = { ...DEFAULTS, ...settings };
    this.publish();
    this.dispatchEvent(new Event('change'));
  }

  /** Gives the style sheet the font, so that saved output is set exactly as the live view was. */
  publish(): void {
    const { style } = document.documentElement;
    style.setProperty('--jp-pty-font-family', this.current.fontFamily);
    style.setProperty('--jp-pty-font-size', `${this.current.fontSize}px`);
    style.setProperty('--jp-pty-row-height', `${this.cellSize().height}px`);
  }

  /** Measured on a canvas and rounded as xterm does, so it needs neither xterm nor a layout. */
  cellSize(): ICellSize {
    const { fontFamily, fontSize, lineHeight } = this.current;
    const context = document.createElement('canvas').getContext('2d');
    if (!context) {
      return { width: 0.6 * fontSize, height: Math.ceil(1.2 * fontSize * lineHeight) };
    }
    context.font = `${fontSize}px ${fontFamily}`;
    const { width, fontBoundingBoxAscent, fontBoundingBoxDescent } = context.measureText('W');
    const pixels = Math.ceil((fontBoundingBoxAscent + fontBoundingBoxDescent) * devicePixelRatio);
    return { width, height: Math.floor(pixels * lineHeight) / devicePixelRatio };
  }
}

export const preferences = new Preferences();
