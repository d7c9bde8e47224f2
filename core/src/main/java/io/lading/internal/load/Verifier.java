package io.lading.internal.load;

import static java.util.stream.Collectors.joining;

import io.lading.Mode;
import io.lading.Reject;
import io.lading.Verification;
import io.lading.internal.load.prepare.Cargo;
import io.lading.internal.load.prepare.Run;
import io.lading.internal.load.prepare.Site;
import io.lading.internal.load.prepare.SortingRoom;
import io.lading.internal.mapping.ColumnSource;
import io.lading.internal.mapping.MergeRule;
import io.lading.internal.rejects.RejectLog;
import io.lading.internal.row.Excerpt;
import io.lading.internal.row.Row;
import io.lading.internal.row.RowLayout;
import io.lading.internal.server.Index;
import io.lading.internal.verify.CompareRequest;
import io.lading.internal.verify.Comparison;
import io.lading.internal.verify.DiffListener;
import io.lading.internal.verify.NullKeyFilter;
import io.lading.internal.verify.PossiblyMissingRows;
import io.lading.internal.verify.SparseColumns;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares an input with a table, expecting of the table what the job's mode would have made of it. */
final class Verifier {
    private static final int MOST_EXAMPLES = 20;

    private final Run run;
    private final Site site;
    private final Mode mode;

    Verifier(Run run, Site site) {
        this.run = run;
        this.site = site;
        mode = run.job().writing().mode();
    }

    /** On its own, a verification takes an appended input to be the whole table. */
    Verification alone() {
        return run.surveyingIfNeeded(
                () -> verify(Cargo.of(run, site, false), mode == Mode.APPEND || mode.removesOtherRows(), row -> true));
    }

    /** The load's own rejects are expected to be missing, and a rejected row may leave its older self in the table. */
    Verification afterLoad(@Nullable RejectLog rejects) {
        run.dropChecked();
        Map<String, long[]> rejectedLines = rejects == null ? Map.of() : rejects.lines();
        return run.surveyingIfNeeded(() -> {
            Cargo cargo = Cargo.of(run, site, false);
            return verify(cargo, mode.removesOtherRows() && rejectedLines.isEmpty(), row -> {
                long[] lines = rejectedLines.get(cargo.input().fileName(row.file()));
                return row.shape() != Row.REJECTED && (lines == null || Arrays.binarySearch(lines, row.line()) < 0);
            });
        });
    }

    private Verification verify(Cargo cargo, boolean wantsExtras, Predicate<Row> wanted) {
        new SortingRoom(run, cargo).requireForVerifying();
        MergeRule rule = cargo.rule();
        List<String> key = pairingKey(cargo);
        List<String> columns = cargo.input()
                .withFeeds(feed -> feed.kind() != ColumnSource.Kind.NOW)
                .columns();
        CompareRequest.Winner winner = switch (rule.onMatch()) {
            case REFUSE -> CompareRequest.Winner.EVERY;
            case SKIP -> CompareRequest.Winner.FIRST;
            case REPLACE, UPDATE, DELETE ->
                rule.newer() == null ? CompareRequest.Winner.LAST : CompareRequest.Winner.NEWEST;
        };
        if (winner == CompareRequest.Winner.EVERY && !rule.key().isEmpty()) {
            // No index makes this key unique, and rows that share it could be paired crosswise.
            Verification byContent = ask(
                    cargo, new CompareRequest(cargo.table(), List.of(), columns, winner, wantsExtras, null), wanted);
            if (byContent.matches()) {
                return byContent;
            }
        }
        // The row that was there first may be one that the input never had.
        List<String> compared = winner == CompareRequest.Winner.FIRST && !key.isEmpty()
                ? cargo.table().expressions().withoutGenerated(key)
                : columns;
        return ask(cargo, new CompareRequest(cargo.table(), key, compared, winner, wantsExtras, rule.newer()), wanted);
    }

    private Verification ask(Cargo cargo, CompareRequest question, Predicate<Row> wanted) {
        Comparison comparison = run.comparison(site.session(), cargo.encoding());
        Report report = new Report(cargo, question);
        List<List<String>> otherKeys = otherKeys(cargo, question.key());
        try (PossiblyMissingRows suspects = new PossiblyMissingRows(run.sorter(Run.COMPARISON_SORTERS))) {
            report.onMissing = otherKeys.isEmpty() ? report::nameMissing : suspects::add;
            SparseColumns sparse = new SparseColumns(question, cargo.encoding().shapes());
            comparison.run(
                    question,
                    mode.inserts() ? sparse.watching(wanted) : wanted.and(wholeKey(cargo, question.key())),
                    report);
            for (String column : otherKeys.isEmpty() ? sparse.columns() : List.<String>of()) {
                // A row that is wrong in two columns is counted once.
                if (report.missing + report.different == 0) {
                    sparse.compare(column, comparison, wanted, report.differencesIn(column));
                }
            }
            if (!suspects.isEmpty()) {
                for (List<String> key : otherKeys) {
                    comparison.run(
                            new CompareRequest(
                                    cargo.table(),
                                    key,
                                    cargo.table().expressions().withoutGenerated(key),
                                    question.winner(),
                                    false,
                                    null),
                            wanted.and(wholeKey(cargo, key)),
                            new Excuses(suspects));
                }
                suspects.convict(report::nameMissing);
            }
        }
        return new Verification(
                run.job().target().name(),
                run.table(),
                report.rows,
                report.missing,
                report.extra,
                report.different,
                List.copyOf(report.examples));
    }

    /** As {@link Cargo#rowKey}, or else a key of which the server computes a part. */
    private static List<String> pairingKey(Cargo cargo) {
        List<String> ruleKey = cargo.rule().key();
        Stream<List<String>> keys = ruleKey.isEmpty()
                ? cargo.table().uniqueIndexes().stream().filter(Index::exact).map(Index::columns)
                : Stream.of(ruleKey);
        return cargo.rowKey().isEmpty()
                ? keys.filter(key -> isKnown(cargo, key)).findFirst().orElse(List.of())
                : cargo.rowKey();
    }

    private static boolean isKnown(Cargo cargo, List<String> columns) {
        return cargo.repeatableColumns().containsAll(cargo.table().expressions().inputsOf(columns));
    }

    private static NullKeyFilter wholeKey(Cargo cargo, List<String> key) {
        return new NullKeyFilter(cargo.table(), key, cargo.encoding().shapes());
    }

    /** The further unique keys on which a row may have been skipped or replaced. */
    private List<List<String>> otherKeys(Cargo cargo, List<String> key) {
        boolean matchesAny = mode == Mode.REPLACE
                || (mode == Mode.IGNORE && cargo.rule().key().isEmpty());
        return cargo.table().uniqueIndexes().stream()
                .filter(index -> matchesAny && index.exact() && !index.isOn(key))
                .map(Index::columns)
                .filter(columns -> isKnown(cargo, columns))
                .toList();
    }

    /** A row was skipped if the table has its value, and replaced if a later row has. */
    private final class Excuses implements DiffListener {
        private final PossiblyMissingRows suspects;

        Excuses(PossiblyMissingRows suspects) {
            this.suspects = suspects;
        }

        @Override
        public void same(Row input) {
            if (mode == Mode.IGNORE) {
                suspects.excuse(input);
            }
        }

        @Override
        public void superseded(Row input, boolean keyIsInTable) {
            if (mode == Mode.REPLACE || keyIsInTable) {
                suspects.excuse(input);
            }
        }
    }

    private final class Report implements DiffListener {
        private final Cargo cargo;
        private final List<String> key;
        private final List<String> examples = new ArrayList<>();
        private final boolean wantsExtras;
        private Consumer<Row> onMissing = this::nameMissing;
        private long rows;
        private long missing;
        private long extra;
        private long different;

        Report(Cargo cargo, CompareRequest question) {
            this.cargo = cargo;
            key = question.key();
            wantsExtras = question.wantsExtras();
        }

        @Override
        public void read(long count) {
            rows = count;
        }

        @Override
        public void unreadable(Row input) {
            missing++;
            show(() -> {
                Reject reject = input.reject("");
                return place(input) + " is missing, as it cannot be loaded"
                        + (reject.column() == null ? "" : " (column \"" + reject.column() + "\")") + ": "
                        + reject.reason();
            });
        }

        @Override
        public void same(Row input) {
            if (mode == Mode.DELETE) {
                extra++;
                show(() -> place(input) + " (" + identity(input) + ") is extra: it is still in the table.");
            }
        }

        @Override
        public void missing(Row input) {
            if (mode.inserts()) {
                onMissing.accept(input);
            }
        }

        DiffListener differencesIn(String column) {
            return new DiffListener() {
                @Override
                public void missing(Row input) {
                    different++;
                    show(() -> place(input) + " (" + identity(input) + ") is different in column \"" + column
                            + "\": no such row of the table has " + value(input, column) + ".");
                }
            };
        }

        void nameMissing(Row input) {
            missing++;
            show(() -> place(input) + " (" + identity(input) + ") is missing from the table.");
        }

        @Override
        public void repeated(Row stored) {
            if (mode == Mode.OVERWRITE && wantsExtras) {
                extra++;
                show(() -> "The table's row (" + identity(stored) + ") is extra: another row has its key.");
            }
        }

        @Override
        public boolean acceptsNewerRow() {
            return mode != Mode.OVERWRITE;
        }

        /** An update keeps the table's spelling of a key. */
        @Override
        public boolean mindsKeySpelling() {
            return mode == Mode.OVERWRITE || mode == Mode.REPLACE;
        }

        @Override
        public void different(Row input, Row stored, String column) {
            different++;
            show(() -> place(input) + " (" + identity(input) + ") is different in column \"" + column
                    + "\": the input has " + value(input, column) + ", the table " + value(stored, column) + ".");
        }

        @Override
        public void extra(Row stored) {
            extra++;
            show(() -> "The table's row (" + identity(stored) + ") is extra: the input lacks it.");
        }

        private void show(Supplier<String> example) {
            if (examples.size() < MOST_EXAMPLES) {
                examples.add(example.get());
            }
        }

        private String place(Row input) {
            return cargo.input().fileName(input.file()) + ", line " + input.line();
        }

        private String identity(Row row) {
            RowLayout shape = cargo.encoding().shapes().get(row.shape());
            List<String> columns = key.isEmpty() || !shape.has(key) ? shape.names() : key;
            return Excerpt.of(columns.stream()
                    .map(column -> column + " = " + value(row, column))
                    .collect(joining(", ")));
        }

        private String value(Row row, String column) {
            String text = row.text(cargo.encoding().shapes().get(row.shape()).indexOf(column));
            String zone = cargo.encoding().codec(column).serverZone().isUtc() ? "" : " UTC";
            return text == null ? "NULL" : "\"" + Excerpt.of(text) + "\"" + zone;
        }
    }
}
