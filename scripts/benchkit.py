"""What the bench-* scripts share: their arguments, the benchmark's files and tables, and timing a process."""
import argparse
import collections
import contextlib
import os
import pathlib
import subprocess
import sys
import tempfile
import threading
import time

ROOT = pathlib.Path(__file__).resolve().parent.parent
SERVER = ("The server is a MariaDB on 127.0.0.1 that lets root in without a password. The benchmark's tables (orders_*)"
          " and the ledger in DATABASE are dropped.")

Usage = collections.namedtuple("Usage", "seconds cpu_seconds mebibytes output")


def parser(description):
    arguments = argparse.ArgumentParser(description=description, epilog=SERVER,
                                        formatter_class=argparse.RawDescriptionHelpFormatter)
    arguments.add_argument("port")
    arguments.add_argument("database")
    arguments.add_argument("--bench", type=pathlib.Path, default=ROOT.parent / "shared" / "bench",
                           help="the folder with baseline, make-orders and tables.sql")
    return arguments


def cached(name, write):
    """A file in the temporary folder, which write(path) makes the first time."""
    path = pathlib.Path(tempfile.gettempdir(), name)
    if not path.exists():
        part = path.with_name(name + ".part")
        part.unlink(missing_ok=True)
        write(part)
        part.rename(path)
    return path


def peak_mebibytes(pid):
    return int(pathlib.Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) // 1024


def measure(command, kill_when=None):
    """Runs a command to its end, or kills it once kill_when() returns."""
    peaks, over = [0], threading.Event()

    def watch():
        # The kernel's own figure for a child includes what this process held when it forked.
        with contextlib.suppress(OSError, IndexError):
            while not over.wait(0.1):
                peaks[0] = peak_mebibytes(process.pid)

    with tempfile.TemporaryFile() as output:
        start = time.monotonic()
        process = subprocess.Popen(command, stdout=output)
        threading.Thread(target=watch).start()
        if kill_when:
            kill_when()
            process.kill()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.monotonic() - start
        over.set()
        if os.waitstatus_to_exitcode(status) != (-9 if kill_when else 0):
            sys.exit(f"{' '.join(map(str, command))} ended with {os.waitstatus_to_exitcode(status)}")
        output.seek(0)
        return Usage(seconds, usage.ru_utime + usage.ru_stime, peaks[0], output.read())


class Bench:
    def __init__(self, given):
        self.given = given
        self.client = ["mariadb", "--no-defaults", "--local-infile", "-h127.0.0.1", f"-P{given.port}", "-uroot", "-N",
                       "--unbuffered", given.database]
        # The first call builds Lading, which no timing should include.
        subprocess.run([ROOT / "lading", "--version"], check=True, stdout=subprocess.DEVNULL)

    def sql(self, text):
        return subprocess.run(self.client, input=text, text=True, check=True, stdout=subprocess.PIPE).stdout.strip()

    def checksum(self, table):
        return self.sql(f"CHECKSUM TABLE {table}").split()[1]

    def server_cpu_seconds(self):
        pid = int(pathlib.Path(self.sql("SELECT @@pid_file")).read_text())
        fields = pathlib.Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def orders(self, rows, kind):
        def write(path):
            with open(path, "wb") as out:
                subprocess.run([self.given.bench / "make-orders", str(rows), kind], stdout=out, check=True)

        return cached(f"orders-{kind}-{rows}.csv", write)

    def lading(self, table, *words, port=None):
        return [ROOT / "lading", *words, "--table", table, "--quiet", "--to",
                f"mysql://root@127.0.0.1:{port or self.given.port}/{self.given.database}"]

    def baseline(self, method, table, file):
        return float(subprocess.run([self.given.bench / "baseline", method, self.given.port, self.given.database, table,
                                     file], check=True, stdout=subprocess.PIPE).stdout)

    def empty(self):
        self.sql((self.given.bench / "tables.sql").read_text() + "DROP TABLE IF EXISTS _lading_ledger")

    def fill(self, rows):
        """Leaves orders_seq with so many rows, and the other tables empty."""
        self.empty()
        measure(self.lading("orders_seq", "load", self.orders(rows, "seq")))
