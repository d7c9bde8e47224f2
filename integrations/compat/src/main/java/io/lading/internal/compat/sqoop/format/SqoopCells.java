package io.lading.internal.compat.sqoop.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lading.spi.CellKind;
import io.lading.spi.RowBatch.Fault;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides what a field's text stands for: NULL, bytes, or text with its escapes resolved. */
final class SqoopCells {
    private static final byte[] DIRECT_NULL = "NULL".getBytes(UTF_8);

    private final SqoopDelimiters delimiters;
    private final SqoopField[] fields;
    private final boolean quoteRequired;
    private final Marker ofStrings;
    private final Marker ofOthers;

    /** The text that means NULL in one kind of column. */
    private final class Marker {
        final String option;
        final boolean isGiven;
        final byte @Nullable [] text;

        Marker(String option, @Nullable String given) {
            this.option = option;
            isGiven = given != null;
            text = given != null ? given.getBytes(UTF_8) : delimiters.direct ? null : "null".getBytes(UTF_8);
        }
    }

    SqoopCells(SqoopDelimiters delimiters, SqoopTextSettings text, List<SqoopField> fields) {
        this.delimiters = delimiters;
        this.fields = fields.toArray(new SqoopField[0]);
        quoteRequired = text.quoteRequired();
        ofStrings = new Marker("--input-null-string (for load, --null-string)", text.nullString());
        ofOthers = new Marker("--input-null-non-string (for load, --null-non-string)", text.nullNonString());
    }

    int count() {
        return fields.length;
    }

    /** Adds the cell whose text, without its quotes, lies between {@code from} and {@code to}, or says why not. */
    @Nullable
    Fault add(SqoopTextBatch batch, int index, int from, int to, boolean quoted, boolean escaped) {
        SqoopField field = fields[index];
        boolean isString = field.kind() == SqoopField.Kind.STRING;
        Marker marker = isString ? ofStrings : ofOthers;
        int start = escaped ? batch.allocate(to - from) : from;
        byte[] bytes = batch.bytes();
        int end = escaped ? unescape(bytes, from, to, quoted, start) : to;
        // Sqoop's import escapes its marker, and Hive does not.
        boolean isMarker = is(marker.text, bytes, from, to)
                || (escaped && !delimiters.direct && is(marker.text, bytes, start, end));
        boolean quotesMeanText = quoted && !quoteRequired && isString;
        if (isMarker && quoted && quoteRequired && isString && !marker.isGiven) {
            return fault(
                    field, "holds \"null\", which may be NULL or that word", "Name the marker with " + marker.option);
        }
        if ((isMarker && !quotesMeanText) || (delimiters.direct && isDirectNull(bytes, from, to, quoted))) {
            batch.addCell(CellKind.NULL, from, from);
            return null;
        }
        boolean isHiveNull = to - from == 2 && bytes[from] == '\\' && bytes[from + 1] == 'N';
        if (isHiveNull && !quotesMeanText && (escaped || !marker.isGiven)) {
            return fault(
                    field, "holds \\N, which is not its NULL marker", "If it is NULL, say so with " + marker.option);
        }
        if (quoteRequired && !quoted && from < to && bytes[from] != delimiters.escape) {
            return fault(field, "is not enclosed", "Enclose it, or use --input-optionally-enclosed-by");
        }
        return addValue(batch, field, start, end);
    }

    private @Nullable Fault addValue(SqoopTextBatch batch, SqoopField field, int start, int end) {
        if (field.kind() == SqoopField.Kind.STRING) {
            batch.addCell(CellKind.QUOTED, start, end);
        } else if (field.kind() == SqoopField.Kind.BYTES && delimiters.direct) {
            batch.addCell(CellKind.BYTES, start, end);
        } else if (start == end && delimiters.direct) {
            return fault(
                    field,
                    "is empty, which --direct would store as zero",
                    "If it is NULL, say so with " + ofOthers.option);
        } else if (start == end) {
            batch.addCell(CellKind.NULL, start, start);
        } else if (field.kind() == SqoopField.Kind.BOOLEAN) {
            SqoopValueText.addBoolean(batch, start, end);
        } else if (field.kind() == SqoopField.Kind.TIME || field.kind() == SqoopField.Kind.DATETIME) {
            SqoopValueText.addTime(batch, start, end);
        } else if (field.kind() != SqoopField.Kind.BYTES) {
            batch.addCell(CellKind.QUOTED, start, end);
        } else if (!SqoopValueText.addHex(batch, start, end)) {
            return fault(field, "does not hold hex bytes", "Write them as 0a ff 00, or map the column to String");
        }
        return null;
    }

    private boolean isDirectNull(byte[] bytes, int from, int to, boolean quoted) {
        return (to - from == 2 && bytes[from] == delimiters.escape && bytes[from + 1] == 'N')
                || (!quoted && delimiters.quote != SqoopDelimiters.NONE && is(DIRECT_NULL, bytes, from, to));
    }

    private static boolean is(byte @Nullable [] marker, byte[] bytes, int from, int to) {
        return marker != null && marker.length == to - from && Arrays.equals(marker, 0, marker.length, bytes, from, to);
    }

    private int unescape(byte[] bytes, int from, int to, boolean quoted, int free) {
        int end = free;
        int at = from;
        while (at < to) {
            byte value = bytes[at++];
            if (value == delimiters.escape) {
                value = delimiters.direct ? letter(bytes[at++]) : bytes[at++];
            } else if (quoted && value == delimiters.quote) {
                at++;
            }
            bytes[end++] = value;
        }
        return end;
    }

    private static byte letter(byte letter) {
        int index = "0btnrZ".indexOf(letter);
        return index < 0 ? letter : (byte) "\0\b\t\n\r\032".charAt(index);
    }

    private static Fault fault(SqoopField field, String problem, String remedy) {
        return new Fault("The field for column \"" + field.name() + "\" " + problem + ".", remedy + ".");
    }
}
