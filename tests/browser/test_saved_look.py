"""Saved output, in each place to which a notebook goes."""

from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_output
from playwright.sync_api import expect

from jupyter_pty.client.saved import saved_output
from tests.browser.lab import saved_cell

STYLES = ["30", "97", "38;5;16", "38;2;20;20;20", "38;5;231", "38;5;17", "38;5;229", "1;31", "32"]
STYLES += ["7", "7;40", "41", "30;47", "97;44", "37;40"]
# The least contrast among the words, the colour of the green one, and whether the font is fixed.
LOOK = """pre => {
    const levels = css => css.match(/[\\d.]+/g).map(Number);
    const light = css => [0.2126, 0.7152, 0.0722].reduce(
        (sum, share, at) => sum + share * ((levels(css)[at] / 255 + 0.055) / 1.055) ** 2.4, 0.05);
    const fill = node => {
        const css = node ? getComputedStyle(node).backgroundColor : 'rgb(255, 255, 255)';
        return levels(css)[3] === 0 ? fill(node.parentElement) : css;
    };
    const spans = [...pre.querySelectorAll('span')];
    const ratios = spans.map(span => light(getComputedStyle(span).color) / light(fill(span)));
    const [red, green] = levels(getComputedStyle(spans.find(s => s.textContent === '32')).color);
    return [
        Math.min(...ratios.map(ratio => Math.max(ratio, 1 / ratio))),
        green > 2 * red + 50,
        getComputedStyle(pre).fontFamily.includes('monospace'),
    ];
}"""
RELEASED = Path(__file__).parents[1] / "fixtures/notebook-v1.ipynb"
"""With the outputs of a kernel that ran 02fde81. Its terminals no longer exist."""


def assert_readable(pre):
    contrast, is_green, is_fixed = pre.evaluate(LOOK)
    assert contrast >= 2.5 and is_green and is_fixed


def test_it_is_readable_untrusted_finished_by_the_page_and_exported(lab, client):
    words = " ".join(rf"\e[{style}m{style}\e[0m" for style in STYLES)
    outcome = client.run_command(f"printf '{words}\\n'", "job")
    released = nbformat.read(RELEASED, 4).cells
    saved = new_code_cell(outputs=[new_output("display_data", saved_output(client, outcome))])
    untrusted = lab.write(saved, *released, trusted=False, name="untrusted.ipynb")
    unfinished = lab.write(saved_cell(client.terminal_status("job"), outcome.command_id), *released)
    for theme in ("Dark", "Light"):
        lab.command("apputils:change-theme", theme=f"JupyterLab {theme}")
        expect(lab.page.locator("body")).to_have_attribute(
            "data-jp-theme-name", f"JupyterLab {theme}"
        )
        for path in (untrusted, unfinished):
            notebook = lab.open(path)
            assert_readable(notebook.cell().locator(".jp-RenderedHTML pre"))
            red = notebook.cell(1).get_by_text("red", exact=True)
            expect(red).to_have_css("color", "rgb(217, 67, 74)")
            for number, cell in enumerate(released, 1):
                for line in cell.outputs[0].data["text/plain"].splitlines():
                    expect(notebook.cell(number)).to_contain_text(line.strip("[]"))
            lab.close_notebooks()

    page = lab.page.context.new_page()
    address = f"{lab.server.url}nbconvert/html/{untrusted.relative_to(lab.server.root)}"
    page.route(lambda url: not url.startswith(lab.server.url), lambda route: route.abort())
    page.goto(f"{address}?sanitize_html=true&token={lab.server.token}")
    assert_readable(page.locator(".jp-pty-output pre").first)
    page.close()
