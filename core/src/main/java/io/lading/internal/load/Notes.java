package io.lading.internal.load;

import static java.util.stream.Collectors.joining;

import io.lading.Mode;
import io.lading.internal.job.SetValues;
import io.lading.internal.job.ValueSettings;
import io.lading.internal.load.plan.Plan;
import io.lading.internal.load.prepare.Cargo;
import io.lading.internal.mapping.MergeRule;
import io.lading.internal.row.PassCounts;
import io.lading.internal.server.Column;
import io.lading.internal.value.ColumnInference;
import io.lading.internal.value.TableDesign;
import io.lading.spi.ReadSettings;
import io.lading.spi.RowReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** What a bill or a plan tells the user beyond its counts. */
final class Notes {
    private static final int MOST_FILES_NOTED = 10;

    private Notes() {}

    static List<String> of(Cargo cargo, Plan plan, PassCounts tally) {
        List<String> notes = new ArrayList<>(plan.cautions());
        if (cargo.evolution() != null) {
            notes.addAll(cargo.evolution().notes());
        }
        List<RowReader> noted = cargo.input().sources().stream()
                .filter(source -> !tally.notesOn(source).isEmpty())
                .toList();
        boolean several = cargo.input().sources().size() > 1;
        for (RowReader source : noted.subList(0, Math.min(MOST_FILES_NOTED, noted.size()))) {
            tally.notesOn(source)
                    .forEach(note -> notes.add(several ? source.file().name() + ": " + note : note));
        }
        if (noted.size() > MOST_FILES_NOTED) {
            notes.add((noted.size() - MOST_FILES_NOTED) + " more files have notes like these.");
        }
        notes.addAll(cargo.mapping().notes());
        TableDesign design = cargo.design();
        if (design != null) {
            notes.addAll(design.notes());
        } else {
            typedSurveys(cargo).forEach(survey -> notes.addAll(survey.decisions()));
            noteUnfed(cargo, notes);
        }
        notes.addAll(tally.notes());
        return notes;
    }

    private static void noteUnfed(Cargo cargo, List<String> notes) {
        List<String> fed = cargo.input().commonColumns();
        List<String> unfed = cargo.table().columns().stream()
                .filter(column -> !column.generated() && !fed.contains(column.name()))
                .map(Column::name)
                .toList();
        if (!unfed.isEmpty() && !fed.isEmpty() && cargo.rule().onMatch() != MergeRule.Effect.DELETE) {
            boolean keeps = cargo.rule().onMatch() == MergeRule.Effect.UPDATE
                    && !cargo.rule().resetsOthers();
            boolean someFiles = fed.size() < cargo.input().columns().size();
            notes.add("Columns with no field" + (someFiles ? " in some or all files" : "") + ", which "
                    + (keeps ? "keep their values" : "take their defaults") + ": " + String.join(", ", unfed) + ".");
        }
    }

    private static Stream<ColumnInference> typedSurveys(Cargo cargo) {
        return cargo.surveys().values().stream().filter(survey -> {
            Column column = cargo.table().column(survey.columnName());
            return column != null && !column.type().isText() && !column.type().isBinary();
        });
    }

    /** The options under which the rejects read as the input did, though they are too few to decide anything. */
    static Map<String, List<String>> rejectOptions(Cargo cargo, ValueSettings values) {
        Map<String, List<String>> options = new LinkedHashMap<>();
        List<ReadSettings> dialects = cargo.input().sources().stream()
                .filter(source -> source.fieldCount() > 0)
                .map(RowReader::rawSettings)
                .distinct()
                .toList();
        if (dialects.size() == 1) {
            ReadSettings dialect = dialects.get(0);
            if (dialect.format() != null && !List.of("csv", "tsv").contains(dialect.format())) {
                options.put("--format", List.of(dialect.format()));
            }
            if (dialect.delimiter() != null && dialect.quote() != null) {
                options.put("--delimiter", List.of(dialect.delimiter()));
                options.put("--quote", List.of(dialect.quote()));
                if (dialect.escape() != null && !dialect.escape().isEmpty()) {
                    options.put("--escape", List.of(dialect.escape()));
                }
                options.put(Boolean.TRUE.equals(dialect.header()) ? "--header" : "--no-header", List.of());
            }
        }
        if (cargo.rule().resetsOthers() && cargo.table().referenced().possible()) {
            // Such a table is overwritten by key, so a rejected row's older self is still in it.
            options.put("--mode", List.of(Mode.UPSERT.word()));
        }
        cargo.input().sources().forEach(source -> options.putAll(source.rawOptions()));
        BiConsumer<String, String> add = (name, value) -> options.merge(
                name,
                List.of(value),
                (old, more) -> Stream.concat(old.stream(), more.stream()).toList());
        typedSurveys(cargo)
                .forEach(survey ->
                        survey.options().forEach((name, list) -> list.forEach(value -> add.accept(name, value))));
        if (options.containsKey("--date-format")) {
            values.dateFormats().forEach((column, pattern) -> add.accept("--date-format", forColumn(column, pattern)));
        }
        if (options.containsKey("--decimal-mark")) {
            values.decimalMarks()
                    .forEach((column, mark) -> add.accept("--decimal-mark", forColumn(column, mark.toString())));
        }
        keepToSlice(cargo, add);
        return options;
    }

    /** The rejects are appended or upserted, which takes no {@code --where}, but they still belong to its slice. */
    private static void keepToSlice(Cargo cargo, BiConsumer<String, String> add) {
        cargo.encoding().demands().slice().forEach((column, value) -> {
            if (cargo.mapping().isFedBySlice(column)) {
                add.accept("--set", column + "=" + SetValues.escaped(value));
            }
        });
        List<String> key = cargo.rule().key();
        Set<String> sliced = cargo.encoding().demands().slice().keySet();
        if (!key.isEmpty() && !sliced.isEmpty()) {
            add.accept(
                    "--key",
                    Stream.concat(key.stream(), sliced.stream())
                            .distinct()
                            .map(column -> column.replace(",", "\\,"))
                            .collect(joining(",")));
        }
    }

    private static String forColumn(String column, String value) {
        return column.equals(ValueSettings.EVERY_COLUMN) ? value : column + "=" + value;
    }
}
