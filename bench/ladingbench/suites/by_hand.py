"""lading load beside the fastest ways by hand, which check no value and cannot resume.

By hand, twelve tab-separated pieces go in on two connections. Rewriting the file as tab-separated text and cutting it
are not timed; sorting it is. "Until idle" includes the purge that the server still owes when the work returns.

plain    the pieces, into the table with a primary key only
indexed  the same, then one ALTER TABLE adds the indexes
uuid     the same with a random key, sorted first
upsert   sorted, and each piece through a temporary table; also by rebuilding the table, which loses others' writes
"""
import functools
import os
import pathlib
import tempfile

from .. import baselines, data, process
from . import load

INDEXED_COLUMNS = ("customer_id", "email", "ordered_at")
DROP_INDEXES = ", ".join(f"DROP KEY {column}" for column in INDEXED_COLUMNS)
ADD_INDEXES = ", ".join(f"ADD KEY ({column})" for column in INDEXED_COLUMNS)


def tab_separated(file):
    def write(path):
        with open(path, "w", encoding="utf-8") as out:
            out.writelines("\t".join(row).replace("\n", "\\n") + "\n" for row in data.records(file))

    return data.cached(file.stem + ".tsv", write)


def cut(file, folder, sort_options):
    """The pieces, and the seconds that sorting took."""
    source, seconds = file, 0
    if sort_options:
        source = folder / "sorted"
        seconds = process.timed(
            lambda: process.run("sort", *sort_options, "-o", source, file, env={**os.environ, "LC_ALL": "C"})).seconds
    process.run("split", "-n", f"l/{baselines.PIECES}", source, folder / "piece-")
    return sorted(folder.glob("piece-*")), seconds


def load_statement(piece, table):
    return f"LOAD DATA LOCAL INFILE '{piece}' INTO TABLE {table} CHARACTER SET utf8mb4;"


def upsert_script(piece, table):
    return (f"CREATE TEMPORARY TABLE piece LIKE orders_plain; {load_statement(piece, 'piece')}"
            f" INSERT INTO {table} SELECT * FROM piece {baselines.UPDATE_ON_DUPLICATE}")


def pieces_only(server, pieces, table):
    server.sql_on_two_connections(load_statement(piece, table) for piece in pieces)


def indexes_afterwards(server, pieces, table):
    server.sql(f"ALTER TABLE {table} {DROP_INDEXES}")
    pieces_only(server, pieces, table)
    server.sql(f"ALTER TABLE {table} {ADD_INDEXES}")


def temporary_table(server, pieces, table):
    server.sql_on_two_connections(upsert_script(piece, table) for piece in pieces)


def rebuilding(server, pieces, table):
    def first_key(piece):
        with open(piece, "rb") as lines:
            return int(lines.readline().split(b"\t")[0])

    bounds = [0, *map(first_key, pieces[1:]), 2 ** 63 - 1]
    server.sql("CREATE TABLE orders_new LIKE orders_plain")
    server.sql_on_two_connections(
        f"INSERT INTO orders_new SELECT * FROM {table} WHERE order_id >= {low} AND order_id < {high};"
        + upsert_script(piece, "orders_new") for piece, low, high in zip(pieces, bounds, bounds[1:]))
    server.sql(f"ALTER TABLE orders_new {ADD_INDEXES};"
               f" RENAME TABLE {table} TO orders_old, orders_new TO {table}; DROP TABLE orders_old")


# For some cases of the load suite: the options of sort, and the ways by hand.
CASES = {
    "plain": ([], [pieces_only]),
    "indexed": ([], [indexes_afterwards]),
    "uuid": (["-k1,1"], [indexes_afterwards]),
    "upsert": (["-n"], [temporary_table, rebuilding]),
}


def compare(bench, name):
    case, server = load.TABLE_CASES[name], bench.server
    sort_options, ways = CASES[name]
    file = data.orders(bench.rows, case.input_kind)

    def prepare():
        if case.input_kind in data.FOR_FILLED_TABLE:
            bench.fill()
        else:
            server.reset()
        server.await_purge()

    def until_idle(timing):
        timing.other_seconds["until idle"] = timing.seconds + process.timed(server.await_purge).seconds
        return timing

    def by_hand(way):
        with tempfile.TemporaryDirectory() as folder:
            pieces, sorting = cut(tab_separated(file), pathlib.Path(folder), sort_options)
            loading = process.timed(lambda: way(server, pieces, case.table)).seconds
            return until_idle(process.Timing(sorting + loading, other_seconds={"sorting": sorting}))

    bench.compare(name, lambda launcher: until_idle(bench.load(launcher, case.table, file, "--mode", case.mode)),
                  {way.__name__.replace("_", "-"): (functools.partial(by_hand, way), None) for way in ways},
                  prepare, lambda: server.checksum(case.table))


def run(bench, cases):
    for name in cases:
        compare(bench, name)
