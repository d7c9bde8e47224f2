"""The input: orders of nine columns and about 100 bytes, the same on every machine."""
import csv
import datetime
import pathlib
import random
import tempfile
import uuid

COLUMNS = "order_id customer_id email status city quantity amount ordered_at note".split()
STATUSES = ["new", "paid", "shipped", "delivered", "returned"]
CITIES = ["Lisbon", "München", "São Paulo", "Kraków", "Osaka", "Austin", "Nairobi", "東京"]
WORDS = "leave at door gift wrap fragile call first back entrance no bell after five".split()
FIRST_DAY = datetime.datetime(2020, 1, 1)
# The kinds of input that go into a table which already has rows.
FOR_FILLED_TABLE = ("changes", "more")


def cached(name, write):
    """A file in the temporary folder, which write(path) makes the first time."""
    path = pathlib.Path(tempfile.gettempdir(), name)
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        unfinished = path.with_name(f"_{path.name}.part")
        unfinished.unlink(missing_ok=True)
        write(unfinished)
        unfinished.rename(path)
    return path


def keys(rows, kind, chance):
    if kind == "seq":
        return range(1, rows + 1)
    if kind == "uuid":
        return (uuid.UUID(int=chance.getrandbits(128), version=4) for _ in range(rows))
    first_new = 2 * rows + 1
    if kind == "more":
        return range(first_new, first_new + rows)
    changed = chance.sample(range(1, first_new), rows // 2) + list(range(first_new, first_new + rows // 2))
    chance.shuffle(changed)
    return changed


def write_orders(path, rows, kind):
    chance = random.Random(1)
    with open(path, "w", encoding="utf-8", newline="") as file:
        out = csv.writer(file, lineterminator="\n")
        out.writerow(COLUMNS)
        for key in keys(rows, kind, chance):
            customer = chance.randrange(1, 1_000_000)
            note = " ".join(chance.choices(WORDS, k=chance.randrange(1, 7)))
            if chance.random() < 0.02:
                note += ',\n"thanks"'
            out.writerow((key, customer, f"u{customer * 7919 % 1_000_003}@example.com", chance.choice(STATUSES),
                          chance.choice(CITIES), chance.randrange(1, 20),
                          f"{chance.randrange(100, 10_000_000) / 100:.2f}",
                          FIRST_DAY + datetime.timedelta(seconds=chance.randrange(150_000_000)), note))


def orders(table_rows, kind):
    """The path of a CSV file with a header, of one of these kinds:

    seq      table_rows rows, with keys that ascend from 1
    uuid     table_rows rows, with random UUIDs as keys
    changes  half as many shuffled rows, for a table that holds seq; half of them match a row
    more     half as many rows, with the keys that follow seq's
    """
    rows = table_rows // 2 if kind in FOR_FILLED_TABLE else table_rows
    return cached(f"orders-{kind}-{rows}.csv", lambda path: write_orders(path, rows, kind))


def records(file):
    """The rows of such a file, without its header."""
    with open(file, encoding="utf-8", newline="") as text:
        rows = csv.reader(text)
        next(rows)
        yield from rows
