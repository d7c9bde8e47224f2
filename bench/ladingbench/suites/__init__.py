"""One module for each subcommand of bench/run.

A suite has a docstring, which is its help, CASES, and run(bench, cases). It may have add_options(parser).
"""
