"""JMH benchmarks of the inner loops, from bench/jmh. They need no server.

scanner    splitting delimited text into fields
converter  checking and converting values
sort       sorting rows by key
"""
import subprocess

from .. import ROOT, process

CASES = {"scanner": "ScannerBenchmark", "converter": "ConverterBenchmark", "sort": "SortBenchmark"}


def add_options(parser):
    parser.add_argument("--jmh", default="-f 1 -wi 3 -w 1 -i 5 -r 1", metavar="OPTIONS",
                        help="JMH's own options, as in --jmh='-f 1 -prof gc' (default: %(default)s)")


def run_without_server(options, cases):
    jmh_options = " ".join([options.jmh, *(CASES[case] for case in cases)])
    command = ["mvn", "-q", "-B", "-Pjmh", "-pl", ":lading-benchmarks", "-am", "test-compile",
               f"-Djmh.options={jmh_options}"]
    if exit_code := subprocess.run(command, cwd=ROOT).returncode:
        process.fail(command, exit_code)
