package io.lading.internal.mapping;

import io.lading.RefusedException;
import io.lading.internal.job.ColumnSettings;
import io.lading.internal.server.Column;
import io.lading.internal.server.Sql;
import io.lading.internal.server.Table;
import io.lading.spi.RowReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the names of a file's fields: in the options, in its header, or else from the table's columns in order. */
final class FieldNames {
    private final ColumnSettings settings;
    private final @Nullable Table table;
    private final Map<List<String>, List<FieldName>> known = new HashMap<>();

    FieldNames(ColumnSettings settings, @Nullable Table table) {
        this.settings = settings;
        this.table = table;
    }

    List<FieldName> of(RowReader source, Set<String> notes) {
        List<String> written = written(source);
        List<String> header = source.header();
        if (settings.checksHeader() && header != null) {
            compare(header, written, source.file().name(), notes);
        }
        return known.computeIfAbsent(written, FieldName::of);
    }

    /** Another word for a field may be meant. The name of another field shows that the file's order has changed. */
    private static void compare(List<String> header, List<String> names, String file, Set<String> notes) {
        for (int field = 0; field < names.size(); field++) {
            String found = header.get(field).strip();
            if (Sql.sameName(found, names.get(field))) {
                continue;
            }
            String difference = "ield " + (field + 1) + " is headed \"" + found + "\", and is read as \""
                    + names.get(field) + "\".";
            if (Sql.isAmong(found, names)) {
                throw new RefusedException(file + " has its fields in another order: f" + difference
                        + " Put them in the order " + String.join(", ", names) + ".");
            }
            notes.add("F" + difference);
        }
    }

    private List<String> written(RowReader source) {
        List<String> header = source.header();
        if (!settings.names().isEmpty()) {
            return requireCount(
                    settings.names(),
                    source,
                    "--columns names " + settings.names().size() + ".");
        }
        if (header != null) {
            // An export that writes its texts as formulas does so in the header too.
            return header.stream()
                    .map(name -> name.matches("=\"[^\"]+\"") ? name.substring(2, name.length() - 1) : name)
                    .toList();
        }
        if (table == null) {
            return IntStream.range(0, source.fieldCount())
                    .mapToObj(SqlNames::positional)
                    .toList();
        }
        Set<String> fedOtherwise = Stream.concat(
                        settings.constants().keySet().stream(), source.file().partition().keySet().stream())
                .map(Sql::foldName)
                .collect(Collectors.toSet());
        List<String> columns = table.columns().stream()
                .filter(column -> !column.generated() && !column.invisible())
                .map(Column::name)
                .filter(name -> !fedOtherwise.contains(Sql.foldName(name)))
                .toList();
        return requireCount(
                columns,
                source,
                "table " + table.name() + " has " + columns.size() + " columns to fill, and no header was found."
                        + " Name the fields with --columns, or use --header.");
    }

    private static List<String> requireCount(List<String> names, RowReader source, String otherwise) {
        if (names.size() != source.fieldCount()) {
            throw new RefusedException(source.file().name() + " has " + source.fieldCount() + " fields ("
                    + source.description() + "), but " + otherwise);
        }
        return names;
    }
}
