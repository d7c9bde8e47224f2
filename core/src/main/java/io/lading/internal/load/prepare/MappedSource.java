package io.lading.internal.load.prepare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lading.Message;
import io.lading.Mode;
import io.lading.Option;
import io.lading.RefusedException;
import io.lading.Step;
import io.lading.WrongCallException;
import io.lading.internal.job.ColumnSettings;
import io.lading.internal.job.Job;
import io.lading.internal.job.ValueSettings;
import io.lading.internal.job.WriteSettings;
import io.lading.internal.load.context.LoadContext;
import io.lading.internal.mapping.ColumnSource;
import io.lading.internal.mapping.FieldMapping;
import io.lading.internal.mapping.design.TableDesign;
import io.lading.internal.mapping.evolve.Evolution;
import io.lading.internal.rejects.RejectLog;
import io.lading.internal.row.MappedInput;
import io.lading.internal.row.RowConstraints;
import io.lading.internal.row.RowEncoding;
import io.lading.internal.row.RowLayouts;
import io.lading.internal.row.StepProgress;
import io.lading.internal.server.Column;
import io.lading.internal.server.Table;
import io.lading.internal.value.ColumnCodec;
import io.lading.internal.value.codec.Codecs;
import io.lading.internal.value.infer.ColumnInference;
import io.lading.spi.InputFile;
import io.lading.spi.RowReader;
import java.time.zone.ZoneRules;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A source whose fields are matched to columns, some of which may not exist yet.
 *
 * @param existing null if there is no such table
 */
record MappedSource(InputPreparer preparer, @Nullable Table existing, FieldMapping mapping, MappedInput input) {
    /** Past this size, a refusal does not wait for a pass that would only word its advice. */
    private static final long MOST_BYTES_FOR_ADVICE = 1L << 30;

    static MappedSource of(InputPreparer preparer, @Nullable Table existing) {
        LoadContext context = preparer.context();
        Job job = context.job();
        boolean needsEveryField = existing == null
                || preparer.history().needsFullScan()
                || job.writing().evolve()
                || !job.columns().only().isEmpty();
        List<RowReader> readers = preparer.passes().open(PartOpener.of(context, existing, needsEveryField));
        FieldMapping mapping =
                new FieldMapping(readers, job.columns(), job.writing().slice(), existing);
        // A few rejected JSON rows need not have every key that the load's options name.
        if (!context.files().stream()
                .map(InputFile::folder)
                .allMatch(folder -> folder != null && RejectLog.isRejectsFolder(folder))) {
            mapping.requireNamedFields();
            UnrelatedFilesCheck.run(job, readers, mapping);
        }
        Predicate<String> named = column -> !column.equals(ValueSettings.EVERY_COLUMN);
        mapping.columns(
                job.values().dateFormats().keySet().stream().filter(named).toList(), "--date-format");
        mapping.columns(
                job.values().decimalMarks().keySet().stream().filter(named).toList(), "--decimal-mark");
        mapping.columns(List.copyOf(job.values().conversions().keySet()), "--convert");
        Supplier<ZoneRules> zone = () ->
                job.values().localRules(() -> preparer.target().session().zone().rules());
        return new MappedSource(preparer, existing, mapping, MappedInput.of(readers, mapping, context.started(), zone));
    }

    /** How the existing table must grow. */
    Evolution evolution() {
        LoadContext context = preparer.context();
        Job job = context.job();
        boolean adds = !mapping.newColumns().isEmpty();
        Map<String, ColumnInference> inferred =
                adds || preparer.history().needsFullScan() ? preparer.passes().inferTypes(input) : Map.of();
        Map<String, String> types = new HashMap<>(job.columns().types());
        types.keySet().removeIf(name -> !mapping.newColumns().containsKey(mapping.column(name, "--type")));
        List<ColumnInference> added = mapping.newColumns().keySet().stream()
                .map(name -> requireNonNull(inferred.get(name)))
                .toList();
        return Evolution.of(
                requireNonNull(existing),
                TableDesign.of(
                                added,
                                types,
                                List.of(),
                                List.of(),
                                preparer.target().session().flavor())
                        .columns(),
                job.values().round(),
                (columns, taker) -> {
                    RowEncoding widest = encoding(columns, input, inferred, List.of(), Set.of());
                    StepProgress.start(context.listener(), Step.MEASURING_VALUES)
                            .drain(
                                    widest.open(context.resources().readers()),
                                    row -> taker.accept(widest.shapes(), row));
                });
    }

    /** A sentence on what {@code --evolve} would do; empty if nothing. */
    Message evolutionAdvice() {
        if (input.byteCount() > MOST_BYTES_FOR_ADVICE) {
            return Message.of(
                    " If the table is too narrow, ",
                    Option.EVOLVE,
                    " makes it fit, and lading plan ",
                    Option.EVOLVE,
                    " shows how.");
        }
        String statement = evolution().statement();
        return statement == null
                ? Message.EMPTY
                : Message.of(" ", Option.EVOLVE, " makes the table fit, by running: ", statement, ";");
    }

    /** Refuses an input that has a field for which the existing table has no column. */
    void requireColumns(Table table) {
        Job job = preparer.context().job();
        if (mapping.newColumns().isEmpty()) {
            return;
        }
        List<String> fields = List.copyOf(mapping.newColumns().keySet());
        String has =
                " The columns are " + table.columns().stream().map(Column::name).collect(joining(", ")) + ".";
        ColumnSettings settings = job.columns();
        for (String column : fields) {
            if (Stream.of(
                            settings.constants(),
                            settings.fieldByColumn(),
                            job.writing().slice())
                    .anyMatch(option -> option.containsKey(column))) {
                throw new WrongCallException(
                        "An option names column \"" + column + "\", which table " + table.name() + " lacks." + has);
            }
        }
        boolean one = fields.size() == 1;
        Set<String> files = Set.copyOf(mapping.newColumns().values());
        String excluded =
                fields.stream().map(field -> field.replace(",", "\\,")).collect(joining(","));
        throw new RefusedException(Message.of(
                files.size() == 1 ? files.iterator().next() : "The input",
                one ? " has a field \"" : " has fields \"",
                String.join("\", \"", fields),
                "\", but table ",
                table.name(),
                one ? " has no such column." : " has no such columns.",
                has,
                " Leave ",
                one ? "it" : "them",
                " out with ",
                Option.EXCLUDE.with(excluded),
                " or send a field elsewhere with ",
                Option.MAP.with("COLUMN=FIELD"),
                ", or use ",
                Option.NO_HEADER,
                " if the first line is data.",
                job.writing().mode() == Mode.DELETE ? "" : evolutionAdvice()));
    }

    /**
     * @param key columns that need a codec even if nothing feeds them
     * @param nullWhenAbsent columns for which NULL and no value come to the same
     */
    RowEncoding encoding(
            List<Column> columns,
            MappedInput rows,
            Map<String, ColumnInference> inferred,
            List<String> key,
            Set<String> nullWhenAbsent) {
        WriteSettings writing = preparer.context().job().writing();
        Map<String, String> slice = new LinkedHashMap<>();
        writing.slice().forEach((name, value) -> slice.put(mapping.column(name, "--where"), value));
        Set<String> used = new HashSet<>(rows.columns());
        used.addAll(key);
        used.addAll(slice.keySet());
        Codecs maker =
                new Codecs(preparer.target().session(), preparer.context().job().values());
        Map<String, ColumnCodec> codecs = new HashMap<>();
        for (Column column : columns) {
            if (used.contains(column.name())) {
                codecs.put(column.name(), maker.of(column, inferred.get(column.name())));
            }
        }
        RowConstraints demands = new RowConstraints(
                slice,
                // A row with no key could not be told from those that the input lacks.
                writing.mode() == Mode.SYNC ? key : List.of(),
                nullWhenAbsent,
                !writing.maxRejects().allowsNone() || writing.rejectsFolder() != null);
        RowEncoding encoding = new RowEncoding(rows, codecs, new RowLayouts(), demands);
        mapping.firstFeeds().stream()
                .filter(feed -> feed.kind() == ColumnSource.Kind.CONSTANT && used.contains(feed.column()))
                .forEach(feed -> encoding.constant(feed.column(), feed.text()));
        return encoding;
    }
}
