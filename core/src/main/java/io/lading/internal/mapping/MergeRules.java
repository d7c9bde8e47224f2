package io.lading.internal.mapping;

import static java.util.Objects.requireNonNull;

import io.lading.Mode;
import io.lading.RefusedException;
import io.lading.WrongCallException;
import io.lading.internal.job.Job;
import io.lading.internal.job.RowLimit;
import io.lading.internal.job.WriteSettings;
import io.lading.internal.server.ColumnType;
import io.lading.internal.server.Index;
import io.lading.internal.server.Table;
import java.util.List;
import java.util.Set;

/** Works out a job's {@link MergeRule}, and refuses options that do not go together. */
public final class MergeRules {
    /** The server sorts labels by their position, but compares them as text. */
    private static final Set<String> UNORDERED_TYPES = Set.of("enum", "set", "json");

    private MergeRules() {}

    /** The checks that need neither input nor server. */
    public static void checkOptions(WriteSettings writing) {
        Mode mode = writing.mode();
        if (writing.newer() != null && mode != Mode.UPDATE && mode != Mode.UPSERT && !mode.removesOtherRows()) {
            throw new WrongCallException("--newer goes with --mode update, upsert, sync or overwrite.");
        }
        if (!mode.removesOtherRows()
                && !(writing.slice().isEmpty() && writing.maxRemoved().equals(RowLimit.ALL))) {
            throw new WrongCallException("--where and --max-removed go with --mode overwrite or sync.");
        }
    }

    /** The rule for an input in which every file has the columns {@code fed}. */
    public static MergeRule of(Job job, Table table, FieldMapping mapping, List<String> fed) {
        MergeRule rule = forMode(job, table, mapping, fed);
        return job.writing().allowed().contains(WriteSettings.Risk.CASCADE) ? rule : rule.refusingCascade();
    }

    private static MergeRule forMode(Job job, Table table, FieldMapping mapping, List<String> fed) {
        Mode mode = job.writing().mode();
        List<String> given = mapping.columns(job.columns().key(), "--key");
        List<Index> unique = table.uniqueIndexes();
        boolean givenIsUnique = unique.stream().anyMatch(index -> index.isOn(given));
        return switch (mode) {
            case APPEND ->
                MergeRule.of(MergeRule.Effect.REFUSE, givenIsUnique ? List.of() : usable(given, table, mapping, fed));
            case IGNORE ->
                MergeRule.of(
                        MergeRule.Effect.SKIP,
                        givenIsUnique && unique.size() == 1 ? List.of() : usable(given, table, mapping, fed));
            case REPLACE -> replace(table, given, givenIsUnique, fed);
            case DELETE ->
                MergeRule.of(MergeRule.Effect.DELETE, usable(required(given, table, mode), table, mapping, fed));
            case UPDATE, UPSERT, SYNC ->
                update(job, table, mapping, usable(required(given, table, mode), table, mapping, fed), fed);
            case OVERWRITE -> {
                List<String> key = !given.isEmpty()
                        ? usable(given, table, mapping, fed)
                        : fed.containsAll(table.expressions().inputsOf(table.primaryKey()))
                                ? table.primaryKey()
                                : List.of();
                if (key.isEmpty() && job.writing().newer() != null) {
                    throw new WrongCallException("--newer chooses among rows with one key. Name it with --key.");
                }
                yield key.isEmpty()
                        ? MergeRule.of(MergeRule.Effect.REFUSE, key)
                        : update(job, table, mapping, key, fed);
            }
        };
    }

    private static MergeRule replace(Table table, List<String> given, boolean givenIsUnique, List<String> fed) {
        if (!given.isEmpty() && !givenIsUnique) {
            throw new WrongCallException("--mode replace matches on the table's unique indexes, and --key names none"
                    + " of them. Use --mode upsert.");
        }
        return MergeRule.of(
                MergeRule.Effect.REPLACE,
                table.uniqueIndexes().stream()
                        .filter(index -> index.exact() && fed.containsAll(index.columns()))
                        .findFirst()
                        .map(Index::columns)
                        .orElse(List.of()));
    }

    private static MergeRule update(Job job, Table table, FieldMapping mapping, List<String> key, List<String> fed) {
        WriteSettings writing = job.writing();
        String newer = writing.newer() == null ? null : mapping.column(writing.newer(), "--newer");
        if (newer != null && (!fed.contains(newer) || key.contains(newer))) {
            throw new WrongCallException("--newer needs a column that the input has and that is not in the key.");
        }
        ColumnType newerType =
                newer == null ? null : requireNonNull(table.column(newer)).type();
        if (newerType != null && (newerType.isSpatial() || UNORDERED_TYPES.contains(newerType.name()))) {
            throw new WrongCallException("--newer needs values that have one order, and column \"" + newer + "\" holds "
                    + newerType.name() + ".");
        }
        List<String> slice = mapping.columns(List.copyOf(writing.slice().keySet()), "--where");
        List<String> varying =
                key.stream().filter(column -> !slice.contains(column)).toList();
        return new MergeRule(
                MergeRule.Effect.UPDATE,
                writing.mode().inserts(),
                varying.isEmpty() ? key : varying,
                newer,
                slice,
                writing.mode() == Mode.OVERWRITE);
    }

    private static List<String> required(List<String> given, Table table, Mode mode) {
        if (given.isEmpty() && table.primaryKey().isEmpty()) {
            throw new WrongCallException("--mode " + mode.word() + " matches rows by a key, and table " + table.name()
                    + " has no primary key. Name the columns with --key.");
        }
        return given.isEmpty() ? table.primaryKey() : given;
    }

    private static List<String> usable(List<String> key, Table table, FieldMapping mapping, List<String> fed) {
        for (String name : key) {
            ColumnType type = requireNonNull(table.column(name)).type();
            if (type.isSpatial() || type.name().equals("json")) {
                throw new WrongCallException("Column \"" + name + "\" holds " + type.name() + ", and cannot be a key.");
            }
            for (String input : table.expressions().inputsOf(List.of(name))) {
                if (!mapping.firstFeeds().isEmpty() && !fed.contains(input)) {
                    String source =
                            input.equals(name) ? "" : "column \"" + input + "\", from which the server computes ";
                    throw new RefusedException("The input has no field for " + source + "the key column \"" + name
                            + "\". Name the columns that match rows with --key, or the field with --map.");
                }
            }
        }
        return key;
    }
}
