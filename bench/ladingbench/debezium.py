"""The benchmark's changes as Debezium JSON, for the stream and Kafka Connect suites."""
import base64
import datetime
import decimal
import json

from . import data

TABLE = "orders_seq"


def compact(value):
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def field(name, kind, optional=False, **more):
    return {"type": kind, "optional": optional, **more, "field": name}


def struct(name, fields, optional=False):
    return {"type": "struct", "fields": fields, "optional": optional, "name": name}


def schemas():
    """The key's and the value's, as the MySQL connector describes the table."""
    topic = f"shop.bench.{TABLE}"
    row = struct(f"{topic}.Value", [
        field("order_id", "int64"), field("customer_id", "int32"), field("email", "string"),
        field("status", "string"), field("city", "string"), field("quantity", "int32"),
        {**field("amount", "bytes"), "name": "org.apache.kafka.connect.data.Decimal", "version": 1,
         "parameters": {"scale": "2", "connect.decimal.precision": "10"}},
        {**field("ordered_at", "int64"), "name": "io.debezium.time.Timestamp", "version": 1},
        field("note", "string", True)], True)
    kinds = {int: "int64", str: "string", type(None): "string"}
    source = struct("io.debezium.connector.mysql.Source",
                    [field(name, kinds[type(value)], True) for name, value in source_block(0).items()])
    transaction = struct("event.block", [field("id", "string"), field("total_order", "int64"),
                                         field("data_collection_order", "int64")], True)
    envelope = struct(f"{topic}.Envelope", [
        {**row, "field": "before"}, {**row, "field": "after"}, {**source, "field": "source"},
        {**transaction, "field": "transaction"}, field("op", "string"),
        *(field(name, "int64", True) for name in ("ts_ms", "ts_us", "ts_ns"))])
    return struct(f"{topic}.Key", [field("order_id", "int64")]), envelope


def times(number):
    millis = 1_709_294_400_000 + number
    return {"ts_ms": millis, "ts_us": millis * 1000, "ts_ns": millis * 1_000_000}


def source_block(number):
    return {"version": "3.0.0.Final", "connector": "mysql", "name": "shop", "snapshot": "false", "db": "bench",
            "sequence": None, **times(number), "table": TABLE, "server_id": 1, "gtid": None,
            "file": "binlog.000012", "pos": 4 + 300 * number, "row": 0, "thread": 42, "query": None}


def envelopes(table_rows):
    """An envelope for each change. One that matches a row of the table is an update, with earlier values."""
    for number, record in enumerate(data.records(data.orders(table_rows, "changes"))):
        text = dict(zip(data.COLUMNS, record))
        cents = int(decimal.Decimal(text["amount"]).scaleb(2))
        ordered = datetime.datetime.fromisoformat(text["ordered_at"]).replace(tzinfo=datetime.timezone.utc)
        after = {**text, **{name: int(text[name]) for name in ("order_id", "customer_id", "quantity")},
                 "amount": base64.b64encode(cents.to_bytes(cents.bit_length() // 8 + 1, "big")).decode(),
                 "ordered_at": int(ordered.timestamp()) * 1000}
        exists = after["order_id"] <= table_rows // 2 * 2
        before = {**after, "status": "new", "quantity": 1, "amount": "AQ=="} if exists else None
        yield {"before": before, "after": after, "source": source_block(number), "transaction": None,
               "op": "u" if exists else "c", **times(number)}


def without_schemas(table_rows):
    """The path of a file with one envelope on each line."""
    def write(path):
        with open(path, "w", encoding="utf-8") as out:
            out.writelines(compact(envelope) + "\n" for envelope in envelopes(table_rows))

    return data.cached(f"orders-changes-{table_rows // 2}.bare.jsonl", write)


def with_schemas(table_rows):
    """The same, with the schema in each line, as Kafka Connect's JsonConverter writes it by default."""
    def write(path):
        start = '{"schema":' + compact(schemas()[1]) + ',"payload":'
        with open(without_schemas(table_rows), encoding="utf-8") as lines, open(path, "w", encoding="utf-8") as out:
            out.writelines(start + line[:-1] + "}\n" for line in lines)

    return data.cached(f"orders-changes-{table_rows // 2}.schema.jsonl", write)
