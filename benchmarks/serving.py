"""Requests a second and latency of `arabsent serve`, under 50 loopback clients.

python -m benchmarks.serving CORPORA [--seconds SECONDS]

The clients share the machine with the server. The peer is stock behind a plain Starlette route.
It also times how long one text waits while a long request for explanations is under way.
"""

import argparse
import asyncio
import http.client
import itertools
import json
import multiprocessing
import re
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from benchmarks import corpora, peers

HOST = "127.0.0.1"
CLIENTS = 50


def ours(port: int, _: Path) -> None:
    from arabsent.web.server import serve

    serve(port=port)


def stock(port: int, folder: Path) -> None:
    import uvicorn
    from starlette.applications import Starlette
    from starlette.responses import JSONResponse
    from starlette.routing import Route

    train, _ = corpora.train_and_test(folder, "arsas")
    model = peers.stock().fit(train.text, train.label)

    async def predict(request):
        probabilities = model.predict_proba((await request.json())["texts"])
        labels = model.classes_[probabilities.argmax(axis=1)]
        pairs = zip(labels.tolist(), probabilities.max(axis=1).round(4).tolist(), strict=True)
        results = [{"sentiment": label, "sentiment_confidence": p} for label, p in pairs]
        return JSONResponse({"results": results})

    app = Starlette(routes=[Route("/api/predict", predict, methods=["POST"])])
    uvicorn.run(app, host=HOST, port=port, log_level="warning")


async def load(port: int, bodies: list[dict], seconds: float) -> str:
    """Each client sends its next request as soon as it has the last one's answer."""
    head = f"POST /api/predict HTTP/1.1\r\nHost: {HOST}\r\nContent-Length: %d\r\n\r\n".encode()
    encoded = [json.dumps(body, ensure_ascii=False).encode() for body in bodies]
    requests = itertools.cycle([head % len(body) + body for body in encoded])
    size, waits, failures = len(bodies[0]["texts"]), [], 0

    async def client() -> None:
        nonlocal failures
        reader, writer = await asyncio.open_connection(HOST, port)
        while (sent := time.perf_counter()) < start + seconds:
            writer.write(next(requests))
            header = await reader.readuntil(b"\r\n\r\n")
            answer = await reader.readexactly(int(re.search(rb"content-length: (\d+)", header)[1]))
            waits.append(time.perf_counter() - sent)
            failures += b" 200 " not in header[:13] or answer.count(b'"sentiment":') != size
        writer.close()

    start = time.perf_counter()
    await asyncio.gather(*(client() for _ in range(CLIENTS)))
    rate = len(waits) / (time.perf_counter() - start)
    median, slowest = np.percentile(waits, [50, 99]) * 1000
    return (
        f"{rate:7,.0f} requests/s {rate * size:9,.0f} texts/s  median {median:6.1f} ms  "
        f"p99 {slowest:6.1f} ms  failed {failures} of {len(waits):,}"
    )


def ask(port: int, body: bytes) -> float:
    """The seconds that one request takes."""
    start, connection = time.perf_counter(), http.client.HTTPConnection(HOST, port)
    connection.request("POST", "/api/predict", body)
    with connection.getresponse() as answer:
        answer.read()
    connection.close()
    if answer.status != 200:
        raise SystemExit(f"The server answered {answer.status}.")
    return time.perf_counter() - start


def beside(port: int, texts: list[str]) -> str:
    """One client asks about one text after another, while all of `texts` are being explained."""
    long = json.dumps({"texts": texts, "explain": True}, ensure_ascii=False).encode()
    short, waits = json.dumps({"texts": [texts[0][:100]]}).encode(), []
    with ThreadPoolExecutor(1) as other_client:
        pending = other_client.submit(ask, port, long)
        while not pending.done():
            waits.append(ask(port, short))
            time.sleep(0.05)
    return (
        f"explained in {pending.result():5.1f} s; beside it, one text waited a median of "
        f"{np.median(waits) * 1000:,.0f} ms, and at most {max(waits) * 1000:,.0f} ms"
    )


def long_requests(texts: list[str]) -> dict[str, list[str]]:
    return {
        "100,000 tweets": list(itertools.islice(itertools.cycle(texts), 100_000)),
        "4 texts of up to 1,500,000 characters": [" ".join(texts)[:1_500_000]] * 4,
    }


def wait_for(port: int, server: multiprocessing.Process) -> None:
    while server.is_alive():
        try:
            with socket.create_connection((HOST, port)) as connection:
                connection.sendall(f"GET / HTTP/1.1\r\nHost: {HOST}\r\n\r\n".encode())
                connection.recv(1)
                return
        except ConnectionRefusedError:
            time.sleep(0.2)
    raise SystemExit("The server did not start.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--seconds", type=float, default=5)
    arguments = parser.parse_args()
    texts = corpora.read(arguments.corpora, "arsarcasm_v2").text.tolist()[:15_000]
    one = {"models": ["sentiment"]}
    cases = {
        ours: [(1, one), (1, {}), (1, {"explain": True}), (1000, one)],
        stock: [(1, one), (1000, one)],
    }
    for target, settings in cases.items():
        with socket.create_server((HOST, 0)) as free:
            port = free.getsockname()[1]
        server = multiprocessing.get_context("spawn").Process(
            target=target, args=(port, arguments.corpora)
        )
        server.start()
        try:
            wait_for(port, server)
            for size, fields in settings:
                bodies = [
                    {"texts": texts[n : n + size]} | fields for n in range(0, len(texts), size)
                ]
                figures = asyncio.run(load(port, bodies, arguments.seconds))
                print(f"{target.__name__:5} {size:4} texts {fields!s:26} {figures}", flush=True)
            if target is ours:
                for name, batch in long_requests(texts).items():
                    print(f"{name}: {beside(port, batch)}", flush=True)
        finally:
            server.terminate()
            server.join()


if __name__ == "__main__":
    main()
