package io.lading.internal.run;

import io.lading.RefusedException;
import io.lading.WrongCallException;
import io.lading.internal.input.sqoop.Field;
import io.lading.internal.job.Job;
import io.lading.internal.server.Column;
import io.lading.internal.server.ColumnType;
import io.lading.internal.server.Session;
import io.lading.internal.server.Sql;
import io.lading.internal.server.Table;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the fields that Sqoop's formats expect, which come from the table and never from a file. */
record SqoopFields(Job job, Session session, Table table) {
    private static final Set<String> UTC = Set.of("UTC", "Etc/UTC", "+00:00");
    private static final Set<String> OTHER_STRINGS = Set.of("enum", "set", "json");

    static List<Field> of(Run run, Site site, @Nullable Table table) {
        if (table == null) {
            throw new RefusedException(
                    "--format sqoop takes its fields from the table, and there is no table " + run.table() + ".");
        }
        return new SqoopFields(run.job(), site.session(), table).fields();
    }

    private List<Field> fields() {
        job.sqoop().text().javaTypes().keySet().forEach(this::column);
        List<Column> columns = job.columns().names().isEmpty()
                ? table.columns().stream().filter(this::isFedByDefault).toList()
                : job.columns().names().stream().map(this::column).toList();
        if (columns.stream().distinct().count() < columns.size()) {
            throw new WrongCallException("--columns names a column twice.");
        }
        columns.stream()
                .filter(column -> column.type().name().equals("timestamp"))
                .findFirst()
                .ifPresent(this::requireKnownZone);
        return columns.stream()
                .map(column -> new Field(column.name(), kind(column)))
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

    /** Sqoop leaves such times to the server's zone, where Lading's default would shift them. */
    private void requireKnownZone(Column column) {
        if (job.sqoop().namesZone()) {
            return;
        }
        String zone = String.valueOf(
                session.rows("SELECT IF(@@global.time_zone = 'SYSTEM', @@system_time_zone, @@global.time_zone)")
                        .get(0)
                        .get(0));
        if (!UTC.contains(zone)) {
            throw new RefusedException("The server's time zone is " + zone + ", so the times for TIMESTAMP column \""
                    + column.name() + "\" may be in that zone or in UTC. Name theirs with --time-zone.");
        }
    }

    private Field.Kind kind(Column column) {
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
            return isString ? Field.Kind.STRING : Field.Kind.BYTES;
        }
        if (type.sql().matches("(tinyint|bit)\\(1\\).*")) {
            return Field.Kind.BOOLEAN;
        }
        return switch (type.name()) {
            case "date" -> Field.Kind.DATE;
            case "time" -> Field.Kind.TIME;
            case "datetime", "timestamp" -> Field.Kind.DATETIME;
            default -> Field.Kind.OTHER;
        };
    }
}
