"""The code behind bench/run. A suite says what to measure; the other modules are shared by all suites."""
import pathlib

PACKAGE = pathlib.Path(__file__).resolve().parent
ROOT = PACKAGE.parent.parent
# The size at which the targets hold: the indexes then outgrow the server's buffer pool.
FULL_ROWS = 3_000_000
