package io.lading.internal.load;

import static java.util.stream.Collectors.joining;

import io.lading.Counts;
import io.lading.Mode;
import io.lading.RefusedException;
import io.lading.Step;
import io.lading.internal.job.WriteSettings;
import io.lading.internal.load.prepare.Cargo;
import io.lading.internal.load.prepare.Checked;
import io.lading.internal.load.prepare.Run;
import io.lading.internal.mapping.ColumnSource;
import io.lading.internal.row.Excerpt;
import io.lading.internal.row.Row;
import io.lading.internal.row.RowLayout;
import io.lading.internal.row.StepProgress;
import io.lading.internal.server.Session;
import io.lading.internal.verify.CompareRequest;
import io.lading.internal.verify.KeyGroups;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Refuses an input of {@code overwrite} or {@code sync} that has two different rows for one key, since the table can
 * keep only one. It sorts the whole input, so loads run it only once something has shown that a key repeats.
 */
record DuplicateKeyCheck(Run run, Session session, Cargo cargo) {
    /** For rows that went into an empty table, where a row that was not inserted has met another of the input's. */
    void afterWriting(Checked checked, Counts counts) {
        if (counts.updated() + counts.skipped() > 0) {
            check(checked);
        }
    }

    void check(Checked checked) {
        WriteSettings writing = run.job().writing();
        List<String> key = cargo.rule().key();
        if (!writing.mode().removesOtherRows()
                || key.isEmpty()
                || writing.allowed().contains(WriteSettings.Risk.DUPLICATE_KEYS)) {
            return;
        }
        // A row that is merely repeated has another line number.
        List<String> columns = cargo.input()
                .withFeeds(feed -> feed.kind() != ColumnSource.Kind.LINE
                        || key.contains(feed.column())
                        || feed.column().equals(cargo.rule().newer()))
                .columns();
        CompareRequest question = new CompareRequest(
                cargo.table(),
                key,
                columns,
                CompareRequest.Winner.NEWEST,
                false,
                cargo.rule().newer());
        try (KeyGroups groups =
                new KeyGroups(session, question, cargo.encoding().shapes(), run.sorter(Run.COMPARISON_SORTERS))) {
            StepProgress meter = StepProgress.start(run.listener(), Step.COMPARING_DUPLICATE_KEYS);
            meter.drain(checked.open(), groups::add);
            Conflicts conflicts = new Conflicts(groups, this);
            groups.read(meter, conflicts);
            conflicts.requireNone();
        }
    }

    /** Two rows conflict only if no newer one of their key follows. */
    private static final class Conflicts implements KeyGroups.Reader {
        private final KeyGroups groups;
        private final DuplicateKeyCheck check;
        private @Nullable String refusal;

        Conflicts(KeyGroups groups, DuplicateKeyCheck check) {
            this.groups = groups;
            this.check = check;
        }

        @Override
        public void first(Row row) {
            requireNone();
        }

        @Override
        public boolean repeat(Row held, Row row) {
            if (groups.isNewer(row, held)) {
                refusal = null;
                return true;
            }
            String column = refusal != null || groups.isNewer(held, row) ? null : groups.difference(held, row);
            if (column != null) {
                refusal = check.describe(held, row, column);
            }
            return false;
        }

        void requireNone() {
            if (refusal != null) {
                throw new RefusedException(refusal);
            }
        }
    }

    private String describe(Row earlier, Row later, String column) {
        Mode mode = run.job().writing().mode();
        String key = cargo.rule().keyInputs(cargo.table()).stream()
                .map(name -> name + " = " + value(earlier, name))
                .collect(joining(", "));
        String remedy = cargo.rule().newer() != null
                ? "They tie in --newer. Remove one, or give --allow duplicate-keys to keep the first."
                : "Remove one, name a fuller key with --key, keep the latest with "
                        + (mode == Mode.SYNC ? "" : "--mode sync ")
                        + "--newer COLUMN, or give --allow duplicate-keys to keep the last.";
        return place(earlier) + " and " + (earlier.file() == later.file() ? "line " + later.line() : place(later))
                + " have the same key (" + key + "), but differ in column \"" + column + "\": "
                + value(earlier, column) + " and " + value(later, column) + ". --mode " + mode.word()
                + " could keep only one of them. " + remedy;
    }

    private String place(Row row) {
        return cargo.input().fileName(row.file()) + ", line " + row.line();
    }

    private String value(Row row, String column) {
        RowLayout shape = cargo.encoding().shapes().get(row.shape());
        if (shape.indexOf(column) < 0) {
            return "no value";
        }
        String text = row.text(shape.indexOf(column));
        return text == null ? "NULL" : "\"" + Excerpt.of(text) + "\"";
    }
}
