"""lading stream on Debezium JSON, beside JDBC upserts.

speed    catching up on half of --rows changes, with and without schemas, each as a whole process
latency  from appending one line to a followed file until its row is visible
memory   peak resident memory while a pipe brings ten million events
"""
import functools
import itertools
import signal
import statistics
import subprocess
import tempfile
import time

from .. import baselines, data, debezium, process
from ..debezium import TABLE

LEAST_SPEEDUP = 3
MOST_LATENCY_SECONDS = 1
MOST_MEMORY_GROWTH = 1.15
SOURCE_TYPES = ["--source-type", "amount=Decimal:2", "--source-type", "ordered_at=Timestamp"]


def command(bench, launcher, *words):
    return bench.command(launcher, TABLE, "stream", *words, "--format", "debezium")


def speed(bench):
    inputs = {"speed, with schemas": [debezium.with_schemas(bench.rows)],
              "speed, without schemas": [debezium.without_schemas(bench.rows), *SOURCE_TYPES]}
    contenders = {(case, name): functools.partial(process.measure, command(bench, launcher, *words))
                  for case, words in inputs.items() for name, launcher in bench.launchers.items()}
    if not bench.options.against:
        changes = data.orders(bench.rows, "changes")
        contenders["jdbc-upsert"] = lambda: baselines.jdbc("upsert", bench.server, TABLE, changes)
    results = bench.alternate(contenders, bench.fill, lambda: bench.server.fingerprint(TABLE))
    for case in inputs:
        if bench.options.against:
            bench.report.speedup(case, results[case, "lading"], "other checkout", results[case, "other checkout"])
        else:
            bench.report.speedup(case, results[case, "lading"], "jdbc-upsert", results["jdbc-upsert"], LEAST_SPEEDUP)


def latency(bench):
    for label, launcher in bench.turns("latency"):
        bench.server.reset()
        delays = []
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", buffering=1) as growing, \
                open(debezium.without_schemas(bench.rows), encoding="utf-8") as lines, \
                bench.server.session() as reader:
            stream = subprocess.Popen(command(bench, launcher, growing.name, "--follow", *SOURCE_TYPES),
                                      stdout=subprocess.DEVNULL)
            for count, line in enumerate(itertools.islice(lines, 51), 1):
                # Uneven pauses, so that the events do not fall into step with Lading's polling.
                time.sleep(0.2 + count % 7 / 100)
                start = time.monotonic()
                growing.write(line)
                while stream.poll() is None:
                    reader.stdin.write(f"SELECT COUNT(*) FROM {TABLE};\n")
                    if int(reader.stdout.readline()) == count:
                        break
                    time.sleep(0.002)
                delays.append(time.monotonic() - start)
            stream.send_signal(signal.SIGTERM)
            correct = stream.wait() == 0 and bench.server.count(TABLE) == len(delays)
        del delays[0]  # The first event also waits for the process to start.
        bench.report.figure(label, f"median {statistics.median(delays) * 1000:.0f} ms,"
                            f" longest {max(delays) * 1000:.0f} ms, of {len(delays)} lone events",
                            target=f"at most {MOST_LATENCY_SECONDS} s", correct=correct,
                            on_target=max(delays) <= MOST_LATENCY_SECONDS)


def memory(bench):
    events, path = bench.scaled(10_000_000), debezium.without_schemas(bench.rows)
    for label, launcher in bench.turns("memory"):
        bench.server.reset()
        stream = subprocess.Popen(command(bench, launcher, *SOURCE_TYPES), stdin=subprocess.PIPE,
                                  stdout=subprocess.DEVNULL)
        peaks, sent = [], 0
        while sent < events:
            with open(path, "rb") as lines:
                while sent < events and (some := lines.readlines(1 << 20)[:events - sent]):
                    stream.stdin.write(b"".join(some))
                    sent += len(some)
                    while sent * 10 // events > len(peaks):
                        peaks.append(process.peak_mebibytes(stream.pid))
        stream.stdin.close()
        bench.report.figure(label, f"MiB after each tenth of {sent:,} events: {' '.join(map(str, peaks))}",
                            target=f"at most {MOST_MEMORY_GROWTH}", correct=stream.wait() == 0,
                            on_target=peaks[9] <= MOST_MEMORY_GROWTH * peaks[4])


CASES = {"speed": speed, "latency": latency, "memory": memory}


def run(bench, cases):
    for name in cases:
        CASES[name](bench)
