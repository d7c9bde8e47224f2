package io.lading.internal.load.prepare;

import io.lading.RefusedException;
import io.lading.WrongCallException;
import io.lading.internal.job.Job;
import io.lading.internal.load.context.LoadContext;
import io.lading.internal.server.Column;
import io.lading.internal.server.ColumnType;
import io.lading.internal.server.Sql;
import io.lading.internal.server.Table;
import io.lading.internal.source.sqoop.SqoopField;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the fields that Sqoop's formats expect, which come from the table and never from a file. */
record SqoopFields(Job job, Table table) {

    private static final Set<String> OTHER_STRINGS = Set.of("enum", "set", "json");

    static List<SqoopField> of(LoadContext context, @Nullable Table table) {
        if (table == null) {
            throw new RefusedException(
                    "--format sqoop takes its fields from the table, and there is no table " + context.table() + ".");
        }
        return new SqoopFields(context.job(), table).fields();
    }

    private List<SqoopField> fields() {
        job.sqoop().text().javaTypes().keySet().forEach(this::column);
        List<Column> columns = job.columns().names().isEmpty()
                ? table.columns().stream().filter(this::isFedByDefault).toList()
                : job.columns().names().stream().map(this::column).toList();
        if (columns.stream().distinct().count() < columns.size()) {
            throw new WrongCallException("--columns names a column twice.");
        }

        return columns.stream()
                .map(column -> new SqoopField(column.name(), kind(column)))
                .toList();
    }

    private boolean isFedByDefault(Column column) {
        return !column.generated()
                && !column.invisible()
                && !Sql.isAmong(column.name(), job.columns().constants().keySet());
    }

    private Column column(String name) {
        Column column = table.column(name);
        if (column == null) {
            throw new RefusedException("Table " + table.name() + " has no column \"" + name + "\". Its columns are "
                    + String.join(
                            ", ", table.columns().stream().map(Column::name).toList()) + ".");
        }
        return column;
    }

    private SqoopField.Kind kind(Column column) {
        ColumnType type = column.type();
        boolean isString = type.isText() || OTHER_STRINGS.contains(type.name());
        for (Map.Entry<String, String> mapped : job.sqoop().text().javaTypes().entrySet()) {
            if (Sql.sameName(mapped.getKey(), column.name())) {
                boolean asString = mapped.getValue().strip().matches("(java\\.lang\\.)?String");
                if (isString && !asString) {
                    throw new RefusedException("Reading text column \"" + column.name() + "\" as " + mapped.getValue()
                            + " would respell its values, which is not supported. Remove it from --map-column-java.");
                }
                isString = asString;
            }
        }
        if (isString || type.isBinary()) {
            return isString ? SqoopField.Kind.STRING : SqoopField.Kind.BYTES;
        }
        if (type.sql().matches("(tinyint|bit)\\(1\\).*")) {
            return SqoopField.Kind.BOOLEAN;
        }
        return switch (type.name()) {
            case "date" -> SqoopField.Kind.DATE;
            case "time" -> SqoopField.Kind.TIME;
            case "datetime", "timestamp" -> SqoopField.Kind.DATETIME;
            default -> SqoopField.Kind.OTHER;
        };
    }
}
