package io.lading.cli;

import io.lading.Option;
import io.lading.Option.Group;
import io.lading.internal.stream.options.StreamOptions;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** What {@code lading} can be asked to do. */
enum Command {
    LOAD("INPUT...", "Load files, folders, globs or - (standard input) into a table.", """
            load orders.csv
            load 'exports/*.csv' --to mysql://loader@db.example.com/shop -p --table orders
            load changes.csv --table orders --mode upsert --max-rejects 1%"""),
    PLAN("INPUT...", "Show what a load would do, and why. Writes nothing.", "plan orders.csv --key id"),
    VERIFY("INPUT...", "Compare every value of the input with the table.", "verify orders.csv --table orders"),
    STREAM("[INPUT]", "Keep tables in step with a stream of change events.", """
            stream examples/parcels.jsonl --format debezium --key id
            stream changes.jsonl --format maxwell --follow --to mysql://loader@db.example.com/shop -p
            stream --format canal --mode insert --table parcel_log --set op=@operation"""),
    RUN("JOB.yaml [NAME=VALUE...]", "Run the load that a job file describes.", "run orders.yaml DAY=2026-03-01"),
    TABLES("", "List the tables.", "tables --to mysql://loader@localhost/shop"),
    DESCRIBE("TABLE", "Show a table's columns and indexes.", "describe orders"),
    STATS("TABLE", "Show each column's range, NULLs and distinct values.", "stats orders"),
    SQL("STATEMENT", "Run one statement.", "sql 'SELECT * FROM orders LIMIT 10'"),
    SANDBOX("start|stop|status|reset", "Manage the private MariaDB that is the default target.", "sandbox start");

    final String operands;
    final String summary;
    final String examples;

    Command(String operands, String summary, String examples) {
        this.operands = operands;
        this.summary = summary;
        this.examples = examples;
    }

    boolean takesInputs() {
        return this == LOAD || this == PLAN || this == VERIFY;
    }

    List<Option> options() {
        return Arrays.stream(Option.values())
                .filter(option -> this == STREAM ? StreamOptions.takes(option) : takes(option.group))
                .toList();
    }

    private boolean takes(Group group) {
        if (group == Group.EVENTS) {
            return false;
        }
        if (this == RUN || group == Group.JOB_FILE) {
            return this == RUN;
        }
        if (group == Group.REPORT) {
            return this == LOAD;
        }
        return takesInputs()
                || group == Group.OUTPUT
                || (this != SANDBOX && (group == Group.SERVER || group == Group.LOGIN));
    }

    /** The command as it is typed. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
