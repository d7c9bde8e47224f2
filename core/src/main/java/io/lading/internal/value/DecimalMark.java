package io.lading.internal.value;

import io.lading.Message;
import io.lading.Option;
import io.lading.WrongCallException;
import io.lading.internal.job.ValueSettings;

/** What is known of a column's decimal mark. */
public enum DecimalMark {
    NOT_INFERRED,
    POINT,
    COMMA,
    /** Nothing speaks for a comma, but nothing proves the point: every value is like 12 or 1.234. */
    PLAIN,
    /** The values prove neither mark, or both. */
    UNDECIDED;

    /** What {@code --decimal-mark} says of a column. */
    public static DecimalMark given(String column, ValueSettings settings) {
        Character mark = ColumnOptions.find(settings.decimalMarks(), column);
        if (mark == null) {
            return NOT_INFERRED;
        }
        return switch (mark) {
            case '.' -> POINT;
            case ',' -> COMMA;
            default ->
                throw new WrongCallException(
                        Message.of(Option.DECIMAL_MARK, " is a point or a comma, not \"" + mark + "\"."));
        };
    }
}
