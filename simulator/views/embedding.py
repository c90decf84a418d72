"""Something interactive that needs no kernel: its script, style and data travel in the output itself."""

import gzip
import json
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from html import escape
from importlib.util import find_spec
from typing import Any

from .html import NO_MATH, paragraph
from .theme import CSS_COLOURS

# Notebooks differ in what `document.currentScript` is, so the script finds its element by a class.
# The fallback is hidden before the first paint, and comes back if the script fails.
LOADER = """for (const element of document.querySelectorAll(".%s:not([data-started])")) (async () => {
  const fallback = element.firstElementChild;
  element.dataset.started = fallback.hidden = true;
  try {
    const bytes = Uint8Array.from(atob("%s"), (character) => character.charCodeAt(0));
    const unzipped = new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"));
    const { script, style, data } = await new Response(unzipped).json();
    element.appendChild(document.createElement("style")).textContent = style;
    await new Function(`"use strict"; ${script}; return mount`)()(element, data);
    fallback.remove();
  } catch (error) {
    element.replaceChildren(fallback);
    fallback.hidden = false;
    throw error;
  }
})();"""

IMAGE = '<img src="data:image/png;base64,%s" alt="%s" style="max-width:100%%">'
PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title>
<link rel="icon" href="data:,">
<style>:root { color-scheme: light dark; font-family: sans-serif } body { margin: 0 }
.clp-report { max-width: 64em; margin: 1em auto; padding: 0 0.5em }
.clp-themed:not([data-started]) { margin: 1em }</style>
<main class="%s">%s</main>
</html>
"""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Embedded:
    """Shows itself in a notebook, and still works after the notebook is saved or converted."""

    script: str
    """JavaScript that defines `mount(element, data)`, which adds its nodes to the element."""
    style: str = ""
    """CSS. The theme's colours are at hand, as `var(--clp-text)` and so on."""
    data: Any
    """What JSON can hold, and dataclasses."""
    text: str
    """For a terminal. It also describes the picture."""
    fallback: str
    """HTML for where no script runs, as on GitHub or in a notebook that is not trusted."""
    picture: Callable[[], bytes | None] | None = None
    """Makes a PNG to go above the fallback. It is called only where matplotlib is installed."""
    note: str = ""
    """Stands above it, wherever it is shown."""

    @cached_property
    def _png(self) -> str:
        png = self.picture() if self.picture and find_spec("matplotlib") else None
        return b64encode(png or b"").decode()

    def html(self) -> str:
        parts = {"script": self.script, "style": CSS_COLOURS + self.style, "data": self.data}
        packed = b64encode(pack(parts))
        name = f"clp-{sha256(packed).hexdigest()[:16]}"
        image = IMAGE % (self._png, escape(self.text)) if self._png else ""
        script = f"<script>{LOADER % (name, packed.decode())}</script>"
        note = paragraph(self.note, "Note:") if self.note else ""
        frame = f'<div class="clp-themed {name} {NO_MATH}"><div>{image}{self.fallback}</div></div>'
        return note + frame + script

    def page(self, title: str) -> str:
        """A whole HTML file."""
        return page(title, self.html())

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        """The picture also stands alone, for a conversion to PDF."""
        picture = {"image/png": self._png} if self._png else {}
        return {"text/plain": f"{self.text}\n{self.note}".strip(), "text/html": self.html(), **picture}

    def __repr__(self) -> str:
        return self.text


def page(title: str, html: str, fills_window: bool = True) -> str:
    return PAGE % (escape(title), "clp-page" if fills_window else "clp-report", html)


def pack(data: Any) -> bytes:
    text = json.dumps(data, default=_public, separators=(",", ":"), check_circular=False, allow_nan=False)
    return gzip.compress(text.encode(), compresslevel=5, mtime=0)


def _public(item: object) -> dict[str, Any]:
    return {name: value for name, value in vars(item).items() if name[0] != "_"}
