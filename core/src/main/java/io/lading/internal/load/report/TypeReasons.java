package io.lading.internal.load.report;

import static java.util.Objects.requireNonNull;

import io.lading.Profile;
import io.lading.internal.job.Job;
import io.lading.internal.load.prepare.Cargo;
import io.lading.internal.server.ColumnType;
import io.lading.internal.server.Sql;
import io.lading.internal.value.TableDesign;
import java.util.List;

/** Says why a column has its type. */
record TypeReasons(Job job, Cargo cargo) {
    String of(Profile.Column column) {
        TableDesign design = cargo.design();
        if (design == null) {
            return "As the table has it.";
        }
        if (Sql.isAmong(column.name(), job.columns().types().keySet())) {
            return "Given with --type.";
        }
        String subject = "Column \"" + column.name() + "\" ";
        List<String> notes = design.notes().stream()
                .filter(note -> note.startsWith(subject))
                .map(note -> "It " + note.substring(subject.length()))
                .toList();
        ColumnType type = requireNonNull(cargo.table().column(column.name())).type();
        if (type.isText() && !notes.isEmpty()) {
            return String.join(" ", notes);
        }
        String reason = column.values() == 0 ? "It has no value to tell a type by, so it is text." : byType(type);
        return (reason + " " + String.join(" ", notes)).strip();
    }

    private static String byType(ColumnType type) {
        String fraction = type.size() == 0 ? "." : ", to " + places(type.size()) + " of a second.";
        return switch (type.name()) {
            case "tinyint" -> type.size() == 1 ? "Every value is true or false." : "Every value is a whole number.";
            case "smallint", "mediumint", "int", "bigint" -> "Every value is a whole number.";
            case "decimal" -> "Every value is a number with at most " + places(type.scale()) + ".";
            case "float", "double" -> "Every value is a number that this type holds with no loss.";
            case "date" -> "Every value is a date.";
            case "datetime", "timestamp" -> "Every value is a date and time" + fraction;
            case "time" -> "Every value is a time" + fraction;
            case "json" -> "The values are nested.";
            default ->
                type.isBinary() ? "The values are raw bytes." : "Text, with a length that holds the longest value.";
        };
    }

    private static String places(int count) {
        return count + (count == 1 ? " decimal place" : " decimal places");
    }
}
