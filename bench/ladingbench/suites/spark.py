"""Lading's Spark writer beside Spark's JDBC writer with rewriteBatchedStatements.

Both write the same cached DataFrame to the indexed table, in turn, from one local Spark on every core; 3 runs by
default. Then one lading load of the same rows gives the client's and the server's CPU seconds for a million rows.

seq   with keys that ascend
uuid  with random UUIDs as keys
"""
import os

from .. import baselines, data, process
from ..report import Result
from ..server import DATABASE

LEAST_SPEEDUP = 2.0
# Spark's type for the key.
CASES = {"seq": "bigint", "uuid": "string"}
OPENED = "java.lang.invoke java.net java.nio java.util sun.nio.ch sun.security.action sun.util.calendar".split()
SETTINGS = {"user.timezone": "UTC", "spark.log.level": "ERROR", "spark.master": "local[*]", "spark.ui.enabled": "false"}


def add_options(parser):
    parser.add_argument("--spark3", action="store_true", help="Spark 3.5 in place of 4")


def compare(bench, class_path, case):
    server, file, table = bench.server, data.orders(bench.rows, case), f"orders_{case}"
    server.reset()
    printed = process.run(
        "java", "-Xmx3g", *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in OPENED),
        *(f"-D{name}={value}" for name, value in SETTINGS.items()), "-cp", class_path,
        "io.lading.spark.tests.WriterBenchmark",
        f"jdbc:mysql://127.0.0.1:{server.port}/{DATABASE}?user=root&rewriteBatchedStatements=true",
        table, CASES[case], file, bench.runs(default=3), env={**os.environ, "SPARK_LOCAL_IP": "127.0.0.1"})
    writes = [line.split() for line in printed.splitlines()]

    server.reset()
    cpu_before = server.cpu_seconds()
    client_cpu = bench.load(bench.launcher, table, file).cpu_seconds
    server_cpu = server.cpu_seconds() - cpu_before
    correct = {checksum for _, _, checksum in writes} == {server.checksum(table)}

    def result(writer):
        return Result([process.Timing(float(seconds)) for name, seconds, _ in writes if name == writer], correct)

    bench.report.speedup(case, result("lading"), "jdbc writer", result("jdbc"), LEAST_SPEEDUP)
    millions = bench.rows / 1e6
    bench.report.figure(f"{case}, lading load", "CPU seconds for a million rows:"
                        f" client {client_cpu / millions:.2f}, server {server_cpu / millions:.2f}", correct=correct)


def run(bench, cases):
    profile = ["-Pspark3"] if bench.options.spark3 else []
    class_path = process.test_class_path("tests/spark", *profile, "-DskipTests", "package")
    for case in cases:
        compare(bench, f"{process.jar(baselines.MYSQL_DRIVER)}:{class_path}", case)
