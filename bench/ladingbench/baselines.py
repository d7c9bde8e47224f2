"""The ways in which people load MySQL today. Each takes the server, a table and a CSV file, and returns a Timing."""
import functools
import pathlib
import tempfile

from . import PACKAGE, data, process
from .server import DATABASE

MYSQL_DRIVER = "com.mysql:mysql-connector-j:9.7.0"
CSV_READER = "de.siegmar:fastcsv:4.1.0"
PIECES = 12
COLUMN_LIST = ",".join(data.COLUMNS)
UPDATE_ON_DUPLICATE = "ON DUPLICATE KEY UPDATE " + ", ".join(f"{name} = VALUES({name})" for name in data.COLUMNS[1:])


def load_statement(file, table, duplicates="", header_lines=1):
    return (f"LOAD DATA LOCAL INFILE '{file}' {duplicates} INTO TABLE {table} CHARACTER SET utf8mb4"
            " FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '\"' ESCAPED BY ''"
            f" IGNORE {header_lines} LINES ({COLUMN_LIST});")


def timed_script(server, script):
    return process.timed(lambda: server.sql(script + " COMMIT"))


def load_data(server, table, file):
    """One LOAD DATA LOCAL, as Hop, Sling and sqoop --direct send it."""
    return timed_script(server, load_statement(file, table))


def unchecked(server, table, file):
    """With key checks off: mariadb-import's method for an empty table."""
    return timed_script(server, "SET unique_checks=0, foreign_key_checks=0, autocommit=0;"
                        + load_statement(file, table))


def replace(server, table, file):
    """Hop's and MySQL Shell's only way to update."""
    return timed_script(server, load_statement(file, table, duplicates="REPLACE"))


def staged(server, table, file):
    """Into a temporary table, and from there into the table with one upsert."""
    return timed_script(server, f"CREATE TEMPORARY TABLE stage SELECT {COLUMN_LIST} FROM {table} LIMIT 0;"
                        + load_statement(file, "stage")
                        + f"INSERT INTO {table} ({COLUMN_LIST}) SELECT * FROM stage {UPDATE_ON_DUPLICATE};")


def cut(file, folder):
    """Yields the pieces of the file, each ending where no quote is open."""
    size = file.stat().st_size // PIECES + 1
    with open(file, "rb") as source:
        source.readline()
        while text := source.read(size) + source.readline():
            while text.count(b'"') % 2:
                text += source.readline()
            piece = pathlib.Path(folder, f"{source.tell()}.csv")
            piece.write_bytes(text)
            yield piece


def parallel(server, table, file):
    """Pieces on two connections: MySQL Shell's method. Cutting the file is not timed."""
    with tempfile.TemporaryDirectory() as folder:
        scripts = [load_statement(piece, table, header_lines=0) + " COMMIT" for piece in cut(file, folder)]
        return process.timed(lambda: server.sql_on_two_connections(scripts))


def jdbc(mode, server, table, file):
    """Batches on two connections, as CDAP, DataCater and Sqoop send them. Java's start is not timed."""
    class_path = f"{process.jar(MYSQL_DRIVER)}:{process.jar(CSV_READER)}"
    return process.Timing(float(process.run("java", "-Duser.language=en", "-cp", class_path,
                                            PACKAGE / "JdbcBatches.java", mode, server.port, DATABASE, table, file)))


METHODS = {"load-data": load_data, "parallel": parallel, "unchecked": unchecked, "replace": replace, "staged": staged,
           **{f"jdbc-{mode}": functools.partial(jdbc, mode) for mode in ("insert", "upsert", "update")}}
