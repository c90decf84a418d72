"""Playwright cannot drive Debian's Firefox, so the page drives itself and posts what it saw."""

import json
import subprocess
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Queue
from threading import Thread

import pytest

from tests.browser.driver import FIREFOX
from tests.browser.layout import FAULTS
from tests.needs import require
from tests.recorded import replay

WALK = """<script type="module">
const seen = { faults: [], endings: [] };
const report = () => fetch("/", { method: "POST", body: JSON.stringify(seen) });
onerror = onunhandledrejection = (error) => report(seen.faults.push(String(error.reason ?? error)));
while (!document.querySelector(".clp-player[data-step]")) await new Promise((done) => setTimeout(done, 50));
const player = document.querySelector(".clp-player");
const press = (key) => player.dispatchEvent(new KeyboardEvent("keydown", { key }));
for (const view of "123") {
  [view, "Home"].forEach(press);
  for (let step = 0; step < player.querySelector(".clp-slider").max; step++) {
    press("ArrowRight");
    document.getAnimations().forEach((animation) => animation.cancel());
    player.querySelector(".clp-flights").replaceChildren();
    seen.faults.push(...(%s)());
  }
  seen.endings.push(player.querySelector(".clp-picture").innerText);
}
report();
</script>"""


@pytest.mark.slow
def test_every_step_of_every_view_is_drawn(tmp_path):
    require(FIREFOX, "needs Firefox: install firefox-esr, or name it in the FIREFOX variable")
    replay("counting-combiner-three-spills").to_html(tmp_path / "run.html")
    page, reports = (tmp_path / "run.html").read_text("utf-8") + WALK % FAULTS, Queue()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path == "/" else 404)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(page.encode() * (self.path == "/"))

        def do_POST(self):
            if self.path == "/":
                reports.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        # The same server is Firefox's proxy, so that none of its own requests leaves the machine.
        settings = {
            "network.proxy.type": 1,
            "network.proxy.failover_direct": False,
            "network.dns.disabled": True,
        }
        for scheme in "http", "ssl":
            settings |= {
                f"network.proxy.{scheme}": "127.0.0.1",
                f"network.proxy.{scheme}_port": server.server_port,
            }
        lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in settings.items())
        (tmp_path / "user.js").write_text("".join(lines))
        address = f"http://127.0.0.1:{server.server_port}/"
        firefox = subprocess.Popen([FIREFOX, "--headless", "--no-remote", "--profile", tmp_path, address])
        try:
            seen = reports.get(timeout=120)
        finally:
            firefox.terminate()
            firefox.wait()
            server.shutdown()
    assert seen["faults"] == []
    assert ["should be 6" in ending for ending in seen["endings"]] == [True] * 3
