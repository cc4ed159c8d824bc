"""An OpenAI-compatible endpoint on loopback, which answers as a test tells it to."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def liking(*good):
    """An answer that gives +1 to the lines that hold one of these words, and 0 to the rest."""

    def answer(request):
        lines = re.findall(r"^(\d+)\. (.*)", request["messages"][-1]["content"], re.MULTILINE)
        return json.dumps({number: int(text in good) for number, text in lines})

    return answer


class StandIn(ThreadingHTTPServer):
    """`answer` is given each request. It returns the model's text, a status, a raw body, or None to hang."""

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer, self.requests, self.keys, self.over = answer, [], set(), threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.over.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.keys.add(self.headers["Authorization"])
        answer = self.server.answer(request)
        if answer is None:
            self.server.over.wait(30)
            return
        status, body = 200, answer
        if isinstance(answer, int):
            status, body = answer, b'{"error": {"message": "No."}}'
        elif isinstance(answer, str):
            body = json.dumps({"choices": [{"message": {"role": "assistant", "content": answer}}]}).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *unused):
        pass
