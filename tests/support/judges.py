"""An OpenAI-style endpoint whose replies a test dictates, and the worked examples of GSES."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

SMALL_NLI = "nli:cross-encoder/nli-deberta-v3-xsmall"
PERMIT = (
    "What comes with a gold parking permit?",
    "A gold permit gives covered parking, overnight stays and free charging.",
)
FILTER = (
    "How is the filter changed?",
    "Switch off the pump, close the valve, swap the cartridge, then reopen the valve.",
)
FERRY = ("Did the ferry sail on Monday?", "The ferry did sail on Monday.")
# The case, the answer, its labels, completeness, score and BLEU.
WORKED = [
    (
        PERMIT,
        "Holders may charge at no cost, leave the car until morning and park under a roof.",
        "stated stated stated",
        1,
        1,
        2.8,
    ),
    (
        PERMIT,
        "A gold permit gives covered parking and overnight stays.",
        "stated stated missing",
        2 / 3,
        2 / 3,
        45.5,
    ),
    (
        PERMIT,
        "A gold permit gives covered parking, overnight stays and paid charging.",
        "stated stated contradicted",
        2 / 3,
        0,
        79.1,
    ),
    (
        FILTER,
        "Cut the pump's power, shut the valve, fit a new cartridge and open the valve again.",
        "stated stated stated stated",
        1,
        1,
        11.0,
    ),
    (
        FILTER,
        "Switch off the pump, swap the cartridge, then reopen the valve.",
        "stated missing stated stated",
        3 / 4,
        3 / 4,
        69.9,
    ),
    (FERRY, "Yes.", "implied", 1, 1, 4.1),
    (FERRY, "The ferry did not sail on Monday.", "contradicted", 0, 0, 50.0),
]
SERIAL_CODE = "def read_line(device):\n    port = serial.Serial(device, 9600)\n    return port.readline()\n"
CHECKLIST = ["explicit closing", "handling of runtime errors", "a context manager"]


def is_decoy(item):
    return "reference code" in item["text"]


def verdicts(material, label=lambda point: "missing" if is_decoy(point) else "stated", **fields):
    each = [
        {"id": point["id"], "label": label(point), "span": material["text"], "reason": "so it reads"} | fields
        for point in material["points"]
    ]
    return json.dumps({"verdicts": each})


def ratings(material, level=lambda criterion: 1 if is_decoy(criterion) else 4):
    return json.dumps(
        {"ratings": [{"id": c["id"], "level": level(c), "reason": "so"} for c in material["criteria"]]}
    )


@contextmanager
def endpoint(reply=verdicts, models=("grader",)):
    """`reply` takes what was to be graded. It gives the message's text, an HTTP status, or the raw body."""
    state = SimpleNamespace(requests=[], keys=[], reply=reply, paths=[])

    class Handler(BaseHTTPRequestHandler):
        def send(self, status, body):
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

        def do_GET(self):
            state.paths.append(self.path)
            self.send(200 if models else 404, {"data": [{"id": name} for name in models]})

        def do_POST(self):
            state.paths.append(self.path)
            state.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            state.keys.append(self.headers["Authorization"])
            content = state.reply(json.loads(state.requests[-1]["messages"][-1]["content"]))
            if isinstance(content, int):
                self.send(content, {"error": f"bad key {state.keys[-1]}"})
            else:
                self.send(
                    200,
                    content
                    if isinstance(content, bytes)
                    else {"choices": [{"message": {"content": content}}]},
                )

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        state.url = f"http://127.0.0.1:{server.server_port}/v1"
        try:
            yield state
        finally:
            server.shutdown()
