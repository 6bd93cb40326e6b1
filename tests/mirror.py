"""A local server laid out like Wikimedia's dump site, which can refuse, throttle, stall and cut off."""

import hashlib
import json
import threading
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Request(NamedTuple):
    path: str
    range: str | None
    agent: str
    time: float


class Mirror(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.faults = defaultdict(list)  # For each path, what to do in place of its next answers.
        self.requests = []
        self.honours_ranges = True
        self.wants_contact = False
        self.delay = 0
        self.open = set()
        self.most_open = 0
        self.closing = threading.Event()

    def publish(self, wiki, date, files, status="done", job="articlesdump"):
        folder = f"/{wiki}/{date}"
        facts = {
            name: {"size": len(data), "url": f"{folder}/{name}", "sha1": hashlib.sha1(data).hexdigest()}
            for name, data in files.items()
        }
        self.files |= {f"{folder}/{name}": data for name, data in files.items()}
        report = json.loads(self.files.get(f"{folder}/dumpstatus.json", '{"jobs": {}, "version": "0.8"}'))
        report["jobs"][job] = {"status": status, "files": facts}
        self.files[f"{folder}/dumpstatus.json"] = json.dumps(report).encode()
        self._list(f"/{wiki}/", date)

    def export(self, wiki, month, files, complete=True):
        folder = f"/other/mediawiki_content_current/{wiki}/{month}/xml/bzip2"
        self.files |= {f"{folder}/{name}": data for name, data in files.items()}
        if complete:
            sums = (f"{hashlib.sha256(data).hexdigest()}  {name}\n" for name, data in files.items())
            self.files[f"{folder}/SHA256SUMS"] = "".join(sums).encode()
        self._list(f"/other/mediawiki_content_current/{wiki}/", month)

    def asked_for(self, path):
        return [request for request in self.requests if request.path == path]

    def _list(self, folder, date):
        listing = self.files.get(folder, b'<a href="../">../</a><a href="latest/">latest/</a>')
        self.files[folder] = listing + f'<a href="{date}/">{date}/</a>'.encode()


def status(code, **headers):
    return lambda handler: handler.answer(code, b"", {k.replace("_", "-"): v for k, v in headers.items()})


def cut_after(count):
    return lambda handler: handler.serve(count)


def stall_after(count):
    return lambda handler: (handler.serve(count), handler.server.closing.wait())


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        mirror, agent = self.server, self.headers["User-Agent"]
        mirror.requests.append(Request(self.path, self.headers["Range"], agent, time.monotonic()))
        mirror.open.add(self)
        mirror.most_open = max(mirror.most_open, len(mirror.open))
        time.sleep(mirror.delay)
        mirror.open.remove(self)
        if mirror.wants_contact and "@" not in agent:
            self.answer(403, b"Please set a user-agent and respect our robot policy.")
        elif mirror.faults[self.path]:
            mirror.faults[self.path].pop(0)(self)
        else:
            self.serve()

    do_HEAD = do_GET

    def serve(self, count=None):
        body, wanted = self.server.files.get(self.path), self.headers["Range"]
        if body is None:
            self.answer(404, b"")
        elif wanted and self.server.honours_ranges:
            rest = body[int(wanted[len("bytes=") : -1]) :]
            self.answer(206 if rest else 416, rest, count=count)
        else:
            self.answer(200, body, count=count)

    def answer(self, code, body, headers=(), count=None):
        with suppress(ConnectionError):
            self.send_response(code)
            for name, value in {"Content-Length": len(body), **dict(headers)}.items():
                self.send_header(name, value)
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(body[:count])

    def log_message(self, *args):
        pass


@contextmanager
def serving_mirror():
    with Mirror() as mirror:
        threading.Thread(target=mirror.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield mirror
        finally:
            mirror.closing.set()
            mirror.shutdown()
