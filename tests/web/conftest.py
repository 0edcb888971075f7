import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking",
         "--disable-component-update", "--disable-sync"]  # fmt: skip


@pytest.fixture(scope="package")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("no Chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield browser
        browser.close()


# What is cut off, sticks out of its cell or of the page, or is too small to read.
FAULTS = """() => {
  const faults = [], width = document.documentElement.clientWidth;
  for (const element of document.body.querySelectorAll('*')) {
    const hasText = [...element.childNodes].some(n => n.nodeType == 3 && n.data.trim());
    if (!element.checkVisibility() || element.closest('.scroll, title')) continue;
    const box = element.getBoundingClientRect(), text = element.textContent.trim().slice(0, 30);
    if (box.width && (box.left < -1 || box.right > width + 1)) faults.push('outside: ' + text);
    if (element.matches('td, th, .card') && element.scrollWidth > element.clientWidth + 1)
      faults.push('cut: ' + text);
    const matrix = element.getScreenCTM?.(), scale = matrix ? Math.hypot(matrix.a, matrix.b) : 1;
    const points = 0.75 * scale * parseFloat(getComputedStyle(element).fontSize);
    if (hasText && points < 8) faults.push(points + ' pt: ' + text);
  }
  return faults;
}"""
A4_WIDTH = 703  # In pixels, between the margins. Anything wider makes a browser shrink the print.


@pytest.fixture(params=[390, 768, 1280, "print"])
def layout_faults(page, request):
    """A function that opens a page at one width, or for print, and lists its faults."""

    def measure(path):
        prints = request.param == "print"
        page.set_viewport_size({"width": A4_WIDTH if prints else request.param, "height": 800})
        page.emulate_media(media="print" if prints else "screen")
        page.goto(path.as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        page.evaluate("document.fonts.ready")
        return page.evaluate(FAULTS)

    return measure


@pytest.fixture
def page(browser):
    """A tab that fails its test on a script error, a dialog, or a request to anywhere else."""
    faults = []

    def on_console(message):
        # The browser logs every refused request as an error, and some tests want one.
        if message.type == "error" and "status of 4" not in message.text:
            faults.append(message.text)

    def on_request(request):
        if not request.url.startswith(("file:", "data:", "blob:", "http://127.0.0.1:")):
            faults.append(request.url)

    page = browser.new_page()
    page.on("console", on_console)
    page.on("request", on_request)
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    yield page
    page.close()
    assert faults == []


@contextmanager
def running(folder, options):
    """The real command, with `folder` as its working and temporary folder."""
    environment = os.environ | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(folder))
    command = [sys.executable, "-m", "arabsent", "serve", "--port", "0", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    with subprocess.Popen(command, cwd=folder, env=environment, **pipes) as process:
        try:
            for line in process.stdout:
                if address := re.search(r"http://\S+", line):
                    break
            yield address[0]
        finally:
            process.terminate()
        logged = [line for line in process.stdout if not line.startswith("First run: compiling")]
        assert logged == [], "the server logged something"
    assert list(folder.iterdir()) == [], "the server stored something"


@pytest.fixture(scope="package")
def serve(tmp_path_factory):
    """Starts a server with some options, and gives its address."""
    pytest.importorskip("starlette")
    pytest.importorskip("uvicorn")
    with ExitStack() as stack:
        yield lambda *options: stack.enter_context(
            running(tmp_path_factory.mktemp("server"), options)
        )


@pytest.fixture(scope="package")
def address(serve):
    return serve()
