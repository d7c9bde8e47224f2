"""lading load with a huge input, a distant server, or other users of the table.

huge        100 million rows into the indexed table, killed once, resumed and verified; needs about 60 GB of disk
growth      ten times the rows (random keys), columns, field size, files and bad rows; also held under 1 GiB of memory
latency     an indexed load and an upsert, directly and through a proxy that adds 50 ms to each round trip
neighbours  the longest wait of a reader and of a writer during an upsert

A ratio is how many times as long the larger input, or the distant server, takes.
"""
import asyncio
import contextlib
import functools
import json
import pathlib
import random
import shutil
import tempfile
import threading
import time

from .. import data, process
from ..report import Result
from ..server import DATABASE

MOST_MEBIBYTES = 1024
MOST_GROWTH = 12
MOST_LATENCY_SLOWDOWN = 1.25
MOST_WAIT_SECONDS = 3


def write_repeated_orders(bench, path, rows, key):
    """A million orders over and over, each with key(row number), since generating so many would take too long."""
    block = data.orders(bench.scaled(1_000_000), "seq")
    header, *lines = block.read_bytes().replace(b',\n""', b', ""').splitlines(keepends=True)
    tails = [line[line.index(b","):] for line in lines]
    with open(path, "wb") as out:
        out.write(header)
        for first in range(0, rows, len(tails)):
            out.writelines(key(number) + tail for number, tail in zip(range(first, rows), tails))


def ascending_key(number):
    return b"%d" % (number + 1)


@contextlib.contextmanager
def disk_growth(folder):
    """Gives a list that receives, each second, the gigabytes that the folder's disk has gained."""
    before, samples, finished = shutil.disk_usage(folder).used, [0], threading.Event()

    def watch():
        while not finished.wait(1):
            samples.append((shutil.disk_usage(folder).used - before) / 1e9)

    threading.Thread(target=watch).start()
    try:
        yield samples
    finally:
        finished.set()


def huge(bench, folder):
    server, file, rows = bench.server, folder / "orders.csv", bench.scaled(100_000_000)
    write_repeated_orders(bench, file, rows, ascending_key)

    def two_fifths_loaded():
        inserted = "SELECT COALESCE(MAX(JSON_VALUE(body, '$.inserted') + 0), 0) FROM _lading_ledger"
        return server.sql("SHOW TABLES LIKE '_lading_ledger'") and float(server.sql(inserted)) >= rows * 0.4

    for label, launcher in bench.turns("huge"):
        server.reset()
        load, verify = (bench.command(launcher, "orders_seq", verb, file, "--json") for verb in ("load", "verify"))
        with disk_growth(folder) as load_disk:
            killed = process.measure(load, kill_when=two_fifths_loaded)
            resumed = process.measure(load)
        with disk_growth(folder) as verify_disk:
            verified = process.measure(verify)
        bill, verification = json.loads(resumed.output), json.loads(verified.output)
        table_bytes = int(server.sql("SELECT SUM(file_size) FROM information_schema.INNODB_SYS_TABLESPACES"
                                     f" WHERE name = '{DATABASE}/orders_seq'"))
        sizes = f"{rows:,} rows, file {file.stat().st_size / 1e9:.1f} GB, table {table_bytes / 1e9:.1f} GB"
        for step, timing, details in [("killed", killed, sizes),
                                      ("resumed", resumed, f"disk +{max(load_disk):.1f} GB"),
                                      ("verified", verified, f"disk +{max(verify_disk):.1f} GB")]:
            bench.report.figure(f"{label}, {step}", f"{timing.mebibytes} MiB, {details}", seconds=timing.seconds,
                                target=f"under {MOST_MEBIBYTES} MiB", on_target=timing.mebibytes < MOST_MEBIBYTES,
                                correct=bill["inserted"] == verification["rows"] == rows and verification["matches"])


def growing_inputs(bench):
    """Pairs of a function and its smaller size. It writes an input of a size, and returns its rows and its table."""
    chance = random.Random(1)

    def random_keys(path, rows):
        write_repeated_orders(bench, path, rows, lambda _: b"%036x" % chance.getrandbits(144))
        return rows, "orders_uuid"

    def columns(path, count):
        rows, line = bench.scaled(50_000), ",".join(str(chance.randrange(10 ** 6)) for _ in range(count)) + "\n"
        path.write_text(",".join(f"c{column}" for column in range(count)) + "\n" + line * rows)
        return rows, "new_table"

    def field_bytes(path, size):
        path.write_text("id,body\n" + "".join(f"{row},{'lorem ipsu' * (size // 10)}\n" for row in range(3)))
        return 3, "new_table"

    def files(path, count):
        path.mkdir()
        for file in range(count):
            lines = (f"{file * 100 + row},n{row}\n" for row in range(100))
            (path / f"{file}.csv").write_text("id,name\n" + "".join(lines))
        return count * 100, "new_table"

    def bad_values(path, rows):
        write_repeated_orders(bench, path, rows, lambda number: b"x" if number % 100 == 99 else b"%d" % number)
        return rows, "orders_seq"

    def duplicates(path, rows):
        write_repeated_orders(bench, path, rows, lambda number: b"%d" % (number - (number % 100 == 99)))
        return rows, "orders_seq"

    return [(random_keys, bench.scaled(1_000_000)), (columns, 100), (field_bytes, bench.scaled(10_000_000)),
            (files, bench.scaled(1000)), (bad_values, bench.scaled(300_000)), (duplicates, bench.scaled(100_000))]


def load_and_count(bench, path, rows, table, has_rejects):
    """A Result for each launcher. It is correct if the input, the bill and the table agree on the number of rows."""
    results = {name: Result([], correct=True) for name in bench.launchers}
    for _ in range(bench.runs()):
        for name, launcher in bench.launchers.items():
            bench.server.reset()
            with tempfile.TemporaryDirectory() as folder:
                options = ["--max-rejects", "all", "--rejects", f"{folder}/rejects"] if has_rejects else []
                timing = bench.load(launcher, table, path, "--json", *options)
            bill = json.loads(timing.output)
            results[name].timings.append(timing)
            results[name].correct &= bill["read"] == rows and bench.server.count(table) == bill["inserted"]
    return results


def growth(bench, folder):
    for write, small_size in growing_inputs(bench):
        case, by_size = write.__name__.replace("_", " "), []
        for size in (small_size, 10 * small_size):
            path = folder / f"{write.__name__}-{size}.csv"
            by_size.append(load_and_count(bench, path, *write(path, size), case in ("bad values", "duplicates")))
        small, large = by_size
        for name in bench.launchers:
            bench.report.slowdown(bench.label(f"{case}, {10 * small_size:,}", name), large[name], f"{small_size:,}",
                                  small[name], MOST_GROWTH, on_target=large[name].mebibytes < MOST_MEBIBYTES)


def start_proxy(server_port, delay_seconds):
    """Returns the port of a proxy that holds every byte for the delay, each way, and limits nothing else."""
    async def forward(source, target):
        packets = asyncio.Queue(maxsize=64)

        async def send_when_due():
            while (packet := await packets.get())[1]:
                await asyncio.sleep(packet[0] - time.monotonic())
                target.write(packet[1])
                await target.drain()
            target.close()

        sender, received = asyncio.create_task(send_when_due()), True
        while received:
            received = await source.read(1 << 20)
            await packets.put((time.monotonic() + delay_seconds, received))
        await sender

    async def serve(from_client, to_client):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", server_port)
        await asyncio.gather(forward(from_client, to_server), forward(from_server, to_client), return_exceptions=True)

    loop = asyncio.new_event_loop()
    proxy = loop.run_until_complete(asyncio.start_server(serve, "127.0.0.1", 0, limit=1 << 20))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return proxy.sockets[0].getsockname()[1]


def latency(bench, folder):
    server, file = bench.server, folder / "orders.csv"
    write_repeated_orders(bench, file, bench.scaled(10_000_000), ascending_key)
    ports = {"direct": server.port, "proxy": start_proxy(server.port, 0.025)}
    for case, prepare, words in [("indexed", server.reset, [file]),
                                 ("upsert", bench.fill, [data.orders(bench.rows, "changes"), "--mode", "upsert"])]:
        results = bench.alternate(
            {(route, name): functools.partial(bench.load, launcher, "orders_seq", *words, port=port)
             for route, port in ports.items() for name, launcher in bench.launchers.items()},
            prepare, lambda: server.fingerprint("orders_seq"))
        for name in bench.launchers:
            bench.report.slowdown(bench.label(f"{case} at 50 ms", name), results["proxy", name], "direct",
                                  results["direct", name], MOST_LATENCY_SLOWDOWN)


def neighbours(bench, _):
    statements = {"reader": "SELECT quantity FROM orders_seq WHERE order_id = {};",
                  "writer": "UPDATE orders_seq SET quantity = quantity + 1 WHERE order_id = {}; SELECT 1;"}
    changes = data.orders(bench.rows, "changes")

    def repeat(statement, waits, finished):
        with bench.server.session() as session:
            while not finished.wait(0.002):
                start = time.monotonic()
                print(statement.format(random.randint(1, bench.rows)), file=session.stdin, flush=True)
                if not session.stdout.readline():
                    waits.append(float("inf"))  # The statement failed, which ends the client.
                    return
                waits.append(time.monotonic() - start)

    for label, launcher in bench.turns("neighbours"):
        bench.fill()
        finished, waits = threading.Event(), {user: [] for user in statements}
        threads = [threading.Thread(target=repeat, args=(statements[user], waits[user], finished)) for user in waits]
        for thread in threads:
            thread.start()
        try:
            bench.load(launcher, "orders_seq", changes, "--mode", "upsert")
        finally:
            finished.set()
        for thread in threads:
            thread.join()
        for user, seconds in waits.items():
            bench.report.figure(f"{label}, {user}", f"the longest of {len(seconds)} statements", seconds=max(seconds),
                                target=f"at most {MOST_WAIT_SECONDS} s", correct=max(seconds) != float("inf"),
                                on_target=max(seconds) <= MOST_WAIT_SECONDS)


CASES = {"huge": huge, "growth": growth, "latency": latency, "neighbours": neighbours}


def run(bench, cases):
    for name in cases:
        with tempfile.TemporaryDirectory() as folder:
            CASES[name](bench, pathlib.Path(folder))
