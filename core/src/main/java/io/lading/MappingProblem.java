package io.lading;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One way in which an input's fields do not match a table's columns. A load fails on the first one.
 *
 * @param field null if the problem is not about one field
 * @param column null if the problem is not about one column
 * @param message what is wrong and how to fix it
 */
public record MappingProblem(
        Kind kind, @Nullable String field, @Nullable String column, Message message) implements Serializable {
    /** What is wrong. */
    public enum Kind {
        /** The table has no column for a field. */
        FIELD_WITHOUT_COLUMN,
        /** A NOT NULL column with no default gets no value. */
        COLUMN_WITHOUT_FIELD,
        /** An option names a field that the input lacks. */
        UNKNOWN_FIELD,
        /** An option names a column that the table lacks. */
        UNKNOWN_COLUMN,
        /** Two fields, or a field and a constant, go to one column. */
        COLUMN_MAPPED_TWICE,
        /** A value goes to a column that the server computes. */
        GENERATED_COLUMN,
        /** A field may be meant for either of two columns whose names differ only in case. */
        AMBIGUOUS_FIELD,
        /** The mode matches rows by a key, and there is none, or the input cannot fill it. */
        NO_USABLE_KEY,
        /** The options leave out every field of a file. */
        ALL_FIELDS_EXCLUDED
    }

    /** The failure that a load with this problem ends in. */
    public LadingException toException() {
        return switch (kind) {
            case UNKNOWN_FIELD, UNKNOWN_COLUMN, COLUMN_MAPPED_TWICE, ALL_FIELDS_EXCLUDED ->
                new WrongCallException(message);
            case FIELD_WITHOUT_COLUMN, COLUMN_WITHOUT_FIELD, GENERATED_COLUMN, AMBIGUOUS_FIELD, NO_USABLE_KEY ->
                new RefusedException(message);
        };
    }
}
