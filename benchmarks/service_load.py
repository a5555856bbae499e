"""`flisak-anon serve` under many clients on loopback, beside the library in the same run.

    python benchmarks/service_load.py [--seconds 60] [--clients 16] [--mails 500] [--model M]

Each client sends generated mails to /v1/mask, one after another, on a connection of its own. Every
request ends with an e-mail address that no other request has, so a stranger's data in an answer
shows. The library masks the same mails with one call each, for half of the time before the service
and half after it. The clients share the processor with the service, which counts against the
service. The exit status is 1 if a bar is missed.
"""

import argparse
import json
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from itertools import count
from statistics import median, quantiles
from typing import NamedTuple

import psutil

from flisak_anon import Anonymiser, Mapping
from flisak_anon.bundle.recipe.data import GeneratedMail
from flisak_anon.training.generator.mail import generate

LEAST_RATIO = 0.8
MOST_MEMORY_GROWTH = 1.05
MARKER = re.compile(r"request\d+@example\.com")


class Exchange(NamedTuple):
    text: str
    status: int
    answer: bytes
    seconds: float


class Mails:
    """Goes round the mails, and ends each text with an address of its own."""

    def __init__(self, number):
        self.texts = [one.text for one in generate(GeneratedMail(split="validation", count=number))]
        self._serials = count()

    def take(self):
        serial = next(self._serials)
        return f"{self.texts[serial % len(self.texts)]}\n\nrequest{serial}@example.com"


@contextmanager
def service(model):
    """Yield the service's process, and its host and port."""
    chosen = ["--model", model] if model else []
    command = [sys.executable, "-m", "flisak_anon", "serve", "--port", "0", *chosen]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().strip().removeprefix("http://")
            if not address:
                sys.exit("The service did not start.")
            yield psutil.Process(process.pid), address
        finally:
            process.terminate()


def send(connection, text):
    started = time.perf_counter()
    try:
        connection.request("POST", "/v1/mask", json.dumps({"text": text}).encode())
        response = connection.getresponse()
        status, answer = response.status, response.read()
    except (OSError, HTTPException):
        connection.close()
        status, answer = 0, b""
    return Exchange(text, status, answer, time.perf_counter() - started)


def client(address, mails, deadline):
    """Send until the deadline. Answers are checked afterwards, to leave the processor free."""
    exchanges = []
    with closing(HTTPConnection(address, timeout=60)) as connection:
        while time.perf_counter() < deadline:
            exchanges.append(send(connection, mails.take()))
    return exchanges


def load(process, address, mails, clients, seconds):
    """Return the exchanges, the time that they took, and the service's memory at each tenth."""
    started, megabytes = time.perf_counter(), []
    with ThreadPoolExecutor(clients) as pool:
        running = [pool.submit(client, address, mails, started + seconds) for _ in range(clients)]
        for _ in range(10):
            time.sleep(seconds / 10)
            megabytes.append(process.memory_info().rss / 1e6)
        exchanges = [exchange for one in running for exchange in one.result()]
    return exchanges, time.perf_counter() - started, megabytes


def library_rate(anonymiser, mails, seconds):
    started, done = time.perf_counter(), 0
    while time.perf_counter() < started + seconds:
        anonymiser.mask(mails.take())
        done += 1
    return done / (time.perf_counter() - started)


def is_its_own(exchange):
    """Say whether an answer restores to its request, and its mapping holds nothing else."""
    answer = json.loads(exchange.answer)
    mapping = Mapping.from_dict(answer["mapping"])
    return (
        mapping.restore(answer["text"]) == exchange.text
        and set(mapping.placeholders) == {span["placeholder"] for span in answer["spans"]}
        and set(MARKER.findall(exchange.answer.decode())) == set(MARKER.findall(exchange.text))
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--mails", type=int, default=500, help="different mails to go round")
    parser.add_argument("--model", help="default: the embedded model")
    arguments = parser.parse_args()
    mails, seconds = Mails(arguments.mails), arguments.seconds
    anonymiser = Anonymiser.load(arguments.model, kinds=["strict"])

    with service(arguments.model) as (process, address):
        # Both see every mail once beforehand, so that their caches of words are equally full.
        with closing(HTTPConnection(address, timeout=60)) as connection:
            for text in mails.texts:
                anonymiser.mask(text)
                send(connection, text)
        before = library_rate(anonymiser, mails, seconds / 2)
        exchanges, took, megabytes = load(process, address, mails, arguments.clients, seconds)
        after = library_rate(anonymiser, mails, seconds / 2)
    started = time.perf_counter()
    anonymiser.mask_many([mails.take() for _ in mails.texts])
    batched = len(mails.texts) / (time.perf_counter() - started)

    answered = [one for one in exchanges if one.status == 200]
    errors = len(exchanges) - len(answered)
    mixed_up = sum(not is_its_own(one) for one in answered)
    library, served = (before + after) / 2, len(answered) / took
    milliseconds = [one.seconds * 1000 for one in exchanges]
    slowest = quantiles(milliseconds, n=100, method="inclusive")[-1]
    growth = max(megabytes) / megabytes[0]
    length = sum(map(len, mails.texts)) / len(mails.texts)
    print(f"{arguments.clients} clients, {took:.0f} s, {len(exchanges):,} mails", end=" ")
    print(f"of {length:.0f} characters on average")
    print(f"library     {library:.1f} mails/s ({before:.1f} before, {after:.1f} after)")
    print(f"service     {served:.1f} mails/s")
    print(f"ratio       {served / library:.0%} (at least {LEAST_RATIO:.0%})")
    print(f"mask_many   {batched:.1f} mails/s, of which the service has {served / batched:.0%}")
    print(f"latency     median {median(milliseconds):.0f} ms, 99th percentile {slowest:.0f} ms")
    print(f"memory      {' '.join(f'{one:.0f}' for one in megabytes)} MB at each tenth", end=", ")
    print(f"{growth:.2f}× (at most {MOST_MEMORY_GROWTH}×)")
    print(f"errors      {errors}")
    print(f"mixed up    {mixed_up} answers hold another request's data")
    is_met = served / library >= LEAST_RATIO and growth <= MOST_MEMORY_GROWTH
    return 0 if is_met and not errors and not mixed_up else 1


if __name__ == "__main__":
    sys.exit(main())
