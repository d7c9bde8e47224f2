"""lading sqoop export beside the real Sqoop 1.4.7.

Both run with -m 2, as whole processes, and their tables must be equal. Maven downloads Sqoop the first time.

insert          into an empty table with a primary key only
insert-indexed  with three more indexes
update, upsert  half as many shuffled rows into the full indexed table; half of them match a row
"""
import csv

from sqoop.exporter import Exporter

from .. import data, process
from ..server import DATABASE

# The table, the kind of input, the options, and the least speed-up.
CASES = {
    "insert": ("orders_plain", "seq", [], 3),
    "insert-indexed": ("orders_seq", "seq", [], 3),
    "update": ("orders_seq", "changes", ["--update-key", "order_id"], 5),
    "upsert": ("orders_seq", "changes", ["--update-key", "order_id", "--update-mode", "allowinsert"], 5),
}
PARSING = ["--input-optionally-enclosed-by", '\\"', "--input-escaped-by", "\\\\"]


def export_folder(rows, kind):
    """A folder with the rows as Sqoop can read them: no header, no line break in a value, and no doubled quote."""
    file = data.orders(rows, kind)

    def write(path):
        with open(path, "w", encoding="utf-8", newline="") as part:
            csv.writer(part, lineterminator="\n", doublequote=False, escapechar="\\").writerows(
                [value.replace("\n", " ") for value in record] for record in data.records(file))

    return data.cached(f"{file.stem}-sqoop/part-m-00000", write).parent


def compare(bench, exporter, name):
    table, kind, options, target = CASES[name]
    folder = export_folder(bench.rows, kind)

    def prepare():
        bench.server.reset()
        if kind in data.FOR_FILLED_TABLE:
            exporter.export(bench.launcher, export_folder(bench.rows, "seq"), "--table", table, *PARSING)

    def export(launcher):
        return process.Timing(exporter.export(launcher, folder, "--table", table, *PARSING, *options))

    bench.compare(name, export, {"sqoop": (lambda: export(Exporter.REAL_SQOOP), target)}, prepare,
                  lambda: bench.server.fingerprint(table))


def run(bench, cases):
    exporter = Exporter(bench.server.port, DATABASE)
    for name in cases:
        compare(bench, exporter, name)
