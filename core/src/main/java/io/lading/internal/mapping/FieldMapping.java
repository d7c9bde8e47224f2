package io.lading.internal.mapping;

import io.lading.RefusedException;
import io.lading.WrongCallException;
import io.lading.internal.job.ColumnSettings;
import io.lading.internal.job.SetValues;
import io.lading.internal.server.Column;
import io.lading.internal.server.Sql;
import io.lading.internal.server.Table;
import io.lading.spi.InputFile;
import io.lading.spi.RowReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Matches each file's fields and folders, and the job's constants, to columns. */
public final class FieldMapping {
    private final ColumnSettings settings;
    private final Map<String, String> slice;
    private final @Nullable Table table;
    private final Set<String> usedSettings = new HashSet<>();
    private final Map<String, String> columnByFoldedName = new LinkedHashMap<>();
    private final Map<String, String> fileByNewColumn = new LinkedHashMap<>();
    private final List<List<ColumnSource>> feedsByFile = new ArrayList<>();
    private final Set<String> fed = new LinkedHashSet<>();
    private final Set<String> fedBySlice = new HashSet<>();
    private final Set<String> notes = new LinkedHashSet<>();

    /** All that a file's feeds depend on. */
    private record Layout(List<FieldName> fields, Map<String, @Nullable String> partition, boolean records) {}

    /**
     * @param slice {@code --where}, which feeds the columns that a file lacks
     * @param table null if it is to be created
     */
    public FieldMapping(
            List<RowReader> sources, ColumnSettings settings, Map<String, String> slice, @Nullable Table table) {
        this.settings = settings;
        this.slice = slice;
        this.table = table;
        if (table != null) {
            table.columns().forEach(column -> columnByFoldedName.put(Sql.foldName(column.name()), column.name()));
        }
        FieldNames names = new FieldNames(settings, table);
        Map<Layout, List<ColumnSource>> known = new HashMap<>();
        for (RowReader source : sources) {
            InputFile file = source.file();
            feedsByFile.add(
                    source.fieldCount() == 0
                            ? List.of()
                            : known.computeIfAbsent(
                                    new Layout(
                                            names.of(source, notes),
                                            settings.only().isEmpty() ? file.partition() : Map.of(),
                                            "jsonl".equals(source.rawSettings().format())),
                                    layout -> feedsOf(layout, file.name())));
        }
        if (settings.names().isEmpty()) {
            CaseCollisions twins = twins();
            for (int file = 0; file < sources.size(); file++) {
                twins.requireNoLoneSecond(
                        sources.get(file),
                        feeds(file),
                        field -> Sql.isAmong(field, settings.fieldByColumn().values()));
            }
        }
    }

    private CaseCollisions twins() {
        return new CaseCollisions(Set.copyOf(columnByFoldedName.values()));
    }

    /** Refuses an option that names a field which no file has, as a misspelt one would. */
    public void requireNamedFields() {
        if (!fed.isEmpty()) {
            settings.excluded().forEach(field -> requireUsed(field, "--exclude"));
            settings.fieldByColumn().values().forEach(field -> requireUsed(field, "--map"));
        }
    }

    /** Names that a header may hold, to help in finding it. */
    public static List<String> knownNames(ColumnSettings settings, @Nullable Table table) {
        List<String> names = new ArrayList<>(settings.names());
        names.addAll(settings.fieldByColumn().values());
        names.addAll(settings.excluded());
        names.addAll(settings.key());
        if (table != null) {
            for (Column column : table.columns()) {
                names.add(column.name());
                names.add(column.name().replace('_', ' '));
            }
        }
        return names;
    }

    /** What feeds each column in a file, in one order for all files; none for a file with no fields. */
    public List<ColumnSource> feeds(int file) {
        return feedsByFile.get(file);
    }

    /** The first feed of each column. */
    public List<ColumnSource> firstFeeds() {
        Map<String, ColumnSource> first = new LinkedHashMap<>();
        feedsByFile.forEach(feeds -> feeds.forEach(feed -> first.putIfAbsent(feed.column(), feed)));
        return List.copyOf(first.values());
    }

    /** The columns that the input feeds and the table lacks, each with the first file that does. */
    public Map<String, String> newColumns() {
        return fileByNewColumn;
    }

    /** Whether some file lacks a column, which {@code --where} then feeds. */
    public boolean isFedBySlice(String column) {
        return fedBySlice.contains(column);
    }

    /** The repairs that were made to names. */
    public List<String> notes() {
        return List.copyOf(notes);
    }

    public List<String> columns(List<String> names, String option) {
        return names.stream().map(name -> column(name, option)).distinct().toList();
    }

    /** The table's spelling of a column that an option names. */
    public String column(String name, String option) {
        String column = columnByFoldedName.get(Sql.foldName(name));
        if (column == null) {
            throw new WrongCallException(option + " names \"" + name + "\", which is no column. The columns are "
                    + String.join(", ", columnByFoldedName.values()) + ".");
        }
        return column;
    }

    private List<ColumnSource> feedsOf(Layout layout, String file) {
        Map<String, ColumnSource> feeds = new LinkedHashMap<>();
        List<FieldName> fields = twins().name(layout.fields());
        Map<String, String> similar = similarColumns(fields, layout);
        for (int field = 0; field < fields.size(); field++) {
            FieldName name = fields.get(field);
            String alike = similar.get(name.repaired());
            if (alike != null) {
                notes.add(SimilarNames.note(name.written(), alike));
            }
            for (String column : alike != null ? List.of(alike) : columnsOf(name, "Field " + (field + 1), file)) {
                add(feeds, ColumnSource.ofField(column, field, name.repaired()), file);
            }
        }
        for (FieldName name : FieldName.of(List.copyOf(layout.partition().keySet()))) {
            if (layout.fields().stream().anyMatch(field -> field.isCalled(name.written()))) {
                notes.add("\"" + name.written() + "\" names both a folder and a field. The field is loaded.");
                continue;
            }
            for (String column : columnsOf(name, "A folder", file)) {
                add(feeds, ColumnSource.ofFolder(column, layout.partition().get(name.written())), file);
            }
        }
        feedLackingFields(layout, feeds, file);
        settings.constants()
                .forEach((name, value) -> add(feeds, feedOfSetting(target(name, "--set", file), value), file));
        slice.forEach((name, value) -> {
            String column = target(name, "--where", file);
            if (feeds.putIfAbsent(column, new ColumnSource(column, ColumnSource.Kind.CONSTANT, -1, value)) == null) {
                fedBySlice.add(column);
            }
        });
        if (feeds.isEmpty()) {
            throw new WrongCallException("Every field of " + file + " is excluded.");
        }
        fed.addAll(feeds.keySet());
        return fed.stream().filter(feeds::containsKey).map(feeds::get).toList();
    }

    private static ColumnSource feedOfSetting(String column, String value) {
        ColumnSource feed = ColumnSource.ofSetting(column, value);
        return feed.kind() == ColumnSource.Kind.CONSTANT
                ? new ColumnSource(
                        column,
                        ColumnSource.Kind.CONSTANT,
                        -1,
                        SetValues.constant(column, value, "@file, @line or @now", true))
                : feed;
    }

    /** By repaired name, for the fields that neither an option nor a column of their own name accounts for. */
    private Map<String, String> similarColumns(List<FieldName> fields, Layout layout) {
        if (table == null) {
            return Map.of();
        }
        Set<String> taken = new HashSet<>();
        Stream.of(settings.fieldByColumn(), settings.constants(), layout.partition())
                .forEach(byColumn -> byColumn.keySet().forEach(name -> taken.add(Sql.foldName(name))));
        List<String> unmatched = new ArrayList<>();
        for (FieldName field : fields) {
            String folded = Sql.foldName(field.repaired());
            if (columnByFoldedName.containsKey(folded)) {
                taken.add(folded);
            } else if (!field.repeated() && table.column(field.written()) == null && isLoadedByName(field)) {
                unmatched.add(field.repaired());
            }
        }
        return SimilarNames.match(
                unmatched,
                table.columns().stream()
                        .filter(column -> !column.generated() && !taken.contains(Sql.foldName(column.name())))
                        .map(Column::name)
                        .toList());
    }

    private boolean isLoadedByName(FieldName field) {
        return settings.fieldByColumn().values().stream().noneMatch(field::isCalled)
                && settings.excluded().stream().noneMatch(field::isCalled)
                && (settings.only().isEmpty() || settings.only().stream().anyMatch(field::isCalled));
    }

    /** Records leave out the fields that are NULL, so a whole file may lack one. */
    private void feedLackingFields(Layout layout, Map<String, ColumnSource> feeds, String file) {
        for (FieldName name : FieldName.of(settings.only())) {
            if (layout.fields().stream().noneMatch(field -> field.isCalled(name.written()))) {
                if (!layout.records()) {
                    throw new WrongCallException(
                            "--only names \"" + name.written() + "\", which is no field of " + file + ".");
                }
                notes.add("No record of " + file + " has the field \"" + name.written() + "\", so it is NULL.");
                for (String column : columnsOf(name, "A field", file)) {
                    add(feeds, new ColumnSource(column, ColumnSource.Kind.LACKING, -1, name.written()), file);
                }
            }
        }
    }

    private List<String> columnsOf(FieldName field, String place, String file) {
        List<String> columns = new ArrayList<>();
        settings.fieldByColumn().forEach((column, given) -> {
            if (field.isCalled(given)) {
                usedSettings.add(given);
                columns.add(target(column, "--map", file));
            }
        });
        List<String> excluding =
                settings.excluded().stream().filter(field::isCalled).toList();
        usedSettings.addAll(excluding);
        boolean wanted = settings.only().isEmpty() || settings.only().stream().anyMatch(field::isCalled);
        if (!columns.isEmpty() || !excluding.isEmpty() || !wanted) {
            return columns;
        }
        if (table != null && !field.repeated() && table.column(field.written()) != null) {
            return List.of(columnCalled(field.written(), file));
        }
        if (!field.repaired().equals(field.written())) {
            notes.add(place + ", named \"" + field.written() + "\", is column \"" + field.repaired() + "\".");
        }
        return List.of(columnCalled(field.repaired(), file));
    }

    private String target(String name, String option, String file) {
        return columnCalled(
                columnByFoldedName.containsKey(Sql.foldName(name)) ? name : SqlNames.checked(name, option), file);
    }

    private String columnCalled(String name, String file) {
        return columnByFoldedName.computeIfAbsent(Sql.foldName(name), unused -> {
            fileByNewColumn.put(name, file);
            return name;
        });
    }

    private void add(Map<String, ColumnSource> feeds, ColumnSource feed, String file) {
        ColumnSource other = feeds.put(feed.column(), feed);
        if (other != null) {
            throw new WrongCallException("Column \"" + feed.column() + "\" is fed twice from " + file + ": by "
                    + other.describe() + " and by " + feed.describe() + ". Leave one out with --exclude.");
        }
        Column column = table == null ? null : table.column(feed.column());
        if (column != null && column.generated()) {
            throw new RefusedException("The server computes column \"" + column.name() + "\", and would discard "
                    + feed.describe() + ". Leave it out with --exclude.");
        }
    }

    private void requireUsed(String field, String option) {
        if (!usedSettings.contains(field)) {
            throw new WrongCallException(option + " names \"" + field + "\", which is no field of the input.");
        }
    }
}
