package io.lading.internal.mapping;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Where a column's values come from in one file.
 *
 * @param field the field's number, for {@link Kind#FIELD}
 * @param text the field's name, or the value
 */
public record ColumnSource(String column, Kind kind, int field, String text) implements Serializable {
    /** The kinds of origin. */
    public enum Kind {
        FIELD,
        /** A {@code key=value} folder that the file lies in. */
        FOLDER,
        FOLDER_NULL,
        /** A field of {@code --only} that no record of the file has. */
        LACKING,
        CONSTANT,
        FILE,
        LINE,
        NOW
    }

    static ColumnSource ofField(String column, int field, String name) {
        return new ColumnSource(column, Kind.FIELD, field, name);
    }

    static ColumnSource ofFolder(String column, @Nullable String value) {
        return new ColumnSource(column, value == null ? Kind.FOLDER_NULL : Kind.FOLDER, -1, value == null ? "" : value);
    }

    static ColumnSource ofSetting(String column, String value) {
        Kind kind = switch (value) {
            case "@file" -> Kind.FILE;
            case "@line" -> Kind.LINE;
            case "@now" -> Kind.NOW;
            default -> Kind.CONSTANT;
        };
        return new ColumnSource(column, kind, -1, value);
    }

    /** Whether the same file gives the same values on any day. */
    public boolean isRepeatable() {
        return kind != Kind.NOW;
    }

    public String describe() {
        return switch (kind) {
            case FIELD -> "field " + (field + 1) + ", " + text;
            case FOLDER, FOLDER_NULL -> "the folder's name";
            case LACKING -> "NULL, for the missing field " + text;
            case CONSTANT, FILE, LINE, NOW -> "--set " + text;
        };
    }
}
