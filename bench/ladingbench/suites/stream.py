"""lading stream on Debezium JSON, beside JDBC upserts.

speed    catching up on half of --rows changes, with and without schemas, each as a whole process
related  catching up on customers, orders and their lines, in tables with foreign keys and in the same without
latency  from appending one line to a followed file until its row is visible
memory   peak resident memory while a pipe brings ten million events
"""
import functools
import itertools
import random
import signal
import statistics
import subprocess
import tempfile
import time

from .. import baselines, data, debezium, process
from ..debezium import TABLE

LEAST_SPEEDUP = 3
MOST_RELATED_SLOWDOWN = 1.5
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


def related_changes(orders):
    """A shop's log. It has the lines that an order's delete takes along, so tables with no keys end the same."""
    chance = random.Random(1)
    customers, deleted = 0, set()
    for order in range(1, orders + 1):
        if order % 4 == 1:
            customers += 1
            yield "shop_customers", "c", {"id": customers, "parent": None, "amount": 0}
        yield "shop_orders", "c", {"id": order, "parent": chance.randint(1, customers), "amount": order % 97}
        for line in range(3):
            yield "shop_lines", "c", {"id": 3 * order + line, "parent": order, "amount": line}
        earlier = chance.randint(1, order)
        if earlier in deleted:
            continue
        if order % 20 == 0:
            deleted.add(earlier)
            yield from (("shop_lines", "d", {"id": 3 * earlier + line}) for line in range(3))
            yield "shop_orders", "d", {"id": earlier}
        else:
            yield "shop_lines", "u", {"id": 3 * earlier, "parent": earlier, "amount": order % 89}


def related(bench):
    orders = bench.scaled(200_000)
    parents = {"shop_customers": None, "shop_orders": "shop_customers", "shop_lines": "shop_orders"}
    drop = f"DROP TABLE IF EXISTS {', '.join(reversed(parents))};"

    def write(path):
        with open(path, "w", encoding="utf-8") as out:
            for number, (table, operation, row) in enumerate(related_changes(orders)):
                images = {"before": row, "after": None} if operation == "d" else {"before": None, "after": row}
                source = {**debezium.source_block(number), "table": table}
                out.write(debezium.compact({**images, "source": source, "op": operation}) + "\n")

    def catch_up(launcher, with_keys):
        for table, parent in parents.items():
            key = f", FOREIGN KEY (parent) REFERENCES {parent} (id) ON DELETE CASCADE" if with_keys and parent else ""
            bench.server.sql(f"CREATE TABLE {table} (id INT PRIMARY KEY, parent INT, amount INT, KEY (parent){key})")
        return process.measure(bench.command(launcher, "${source.table}", "stream", path, "--format", "debezium"))

    def prepare():
        bench.server.reset()
        bench.server.sql(drop)

    path = data.cached(f"shop-changes-{orders}.jsonl", write)
    contenders = {(name, with_keys): functools.partial(catch_up, launcher, with_keys)
                  for name, launcher in bench.launchers.items() for with_keys in (True, False)}
    results = bench.alternate(contenders, prepare, lambda: [bench.server.checksum(table) for table in parents])
    bench.server.sql(drop)
    for name in bench.launchers:
        bench.report.slowdown(bench.label("related", name), results[name, True], "no foreign keys",
                              results[name, False], MOST_RELATED_SLOWDOWN)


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


CASES = {"speed": speed, "related": related, "latency": latency, "memory": memory}


def run(bench, cases):
    for name in cases:
        CASES[name](bench)
