"""The same rows as gzip CSV, JSON Lines and Parquet, beside plain CSV.

Each is a whole process that loads the table with a primary key only, 3 runs by default. All tables must be equal.
The ratio is how many times as long a format takes as CSV.
"""
import functools
import gzip
import json
import shutil

from .. import data, process

TABLE = "orders_plain"
NUMBERS = {"customer_id", "order_id", "quantity", "amount"}


def write_gzip(source, target):
    with open(source, "rb") as plain, gzip.open(target, "wb", compresslevel=6) as packed:
        shutil.copyfileobj(plain, packed)


def write_json_lines(source, target):
    with open(target, "w", encoding="utf-8") as lines:
        for record in data.records(source):
            members = (f'"{name}":{value if name in NUMBERS else json.dumps(value, ensure_ascii=False)}'
                       for name, value in zip(data.COLUMNS, record))
            lines.write("{" + ",".join(members) + "}\n")


def write_parquet(source, target):
    process.run("java", "-cp", process.test_class_path("sources/formats", "test-compile"),
                "io.lading.internal.formats.OrdersToParquet", source, target)


# By extension: how to write the file, and at most how many times as long as the CSV its load may take.
CASES = {"csv.gz": (write_gzip, 1.3), "jsonl": (write_json_lines, 1.6), "parquet": (write_parquet, 1.3)}


def run(bench, cases):
    plain = data.orders(bench.rows, "seq")
    files = {"csv": plain} | {case: data.cached(f"{plain.stem}.{case}", functools.partial(CASES[case][0], plain))
                              for case in cases}
    results = bench.alternate({(case, name): functools.partial(bench.load, launcher, TABLE, file)
                               for case, file in files.items() for name, launcher in bench.launchers.items()},
                              bench.server.reset, lambda: bench.server.fingerprint(TABLE), default_runs=3)
    for (case, name), result in results.items():
        if name != "lading":
            bench.report.speedup(case, results[case, "lading"], name, result)
        elif case != "csv" and not bench.options.against:
            bench.report.slowdown(case, result, "csv", results["csv", name], CASES[case][1])
