"""A local HTTP server that stands in for an outside service."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit


@contextmanager
def stand_in():
    """Fill `routes` by path. A route is a body, or a function of the request that gives a body or (status, headers,
    body). A body is bytes, text, JSON, or a generator of bytes."""
    service = SimpleNamespace(routes={}, requests=[])

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            url, sent = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
            request = SimpleNamespace(method=self.command, path=url.path, headers=self.headers)
            is_form = "urlencoded" in self.headers.get("Content-Type", "")
            request.query = dict(parse_qsl(sent.decode() if is_form else url.query))
            request.json = None if is_form else sent and json.loads(sent)
            service.requests.append(request)
            route = service.routes.get(url.path, (404, {}, "Not found"))
            reply = route(request) if callable(route) else route
            status, headers, body = reply if isinstance(reply, tuple) else (200, {}, reply)
            body = json.dumps(body) if isinstance(body, dict) else body
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            with suppress(ConnectionError):
                for part in [body] if isinstance(body, str | bytes) else body:
                    self.wfile.write(part.encode() if isinstance(part, str) else part)

        do_GET = do_POST = answer

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        service.port, service.url = server.server_port, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield service
        server.shutdown()
