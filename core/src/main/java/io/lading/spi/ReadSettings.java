package io.lading.spi;

import io.lading.WrongCallException;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How text is cut into rows and fields. What is null is detected; what is given is never overruled.
 *
 * @param format one of {@link #FORMATS}
 * @param delimiter any text without a line break
 * @param quote one ASCII character, or empty for none
 * @param escape one ASCII character; null or empty for none
 * @param encoding null for UTF-8, or what a byte-order mark says
 * @param skipLines physical lines to pass over before the header or first row
 * @param sheet a workbook's sheet, by name or by number from 1; null for the first
 * @param footerLines lines to pass over at the end, not counting empty ones
 * @param escapesMarksOnly whether the escape is data unless the delimiter, the quote or itself follows
 */
public record ReadSettings(
        @Nullable String format,
        @Nullable String delimiter,
        @Nullable String quote,
        @Nullable String escape,
        @Nullable Charset encoding,
        @Nullable Boolean header,
        @Nullable Integer skipLines,
        @Nullable String sheet,
        int footerLines,
        boolean escapesMarksOnly)
        implements Serializable {
    public static final List<String> FORMATS = List.of(
            "csv",
            "tsv",
            "jsonl",
            "json",
            "mysql",
            "hive",
            "postgres",
            "bcp",
            "parquet",
            "avro",
            "orc",
            "xlsx",
            "sqoop",
            "sqoop-direct");

    public static final ReadSettings DETECT = new ReadSettings(null, null, null, null, null, null, null, null);

    public ReadSettings {
        if (format != null) {
            format = format.toLowerCase(Locale.ROOT);
            if (!FORMATS.contains(format)) {
                throw new WrongCallException(
                        "--format must be one of " + String.join(", ", FORMATS) + ", not " + format + ".");
            }
        }
        if (delimiter != null && !delimiter.matches("[^\\r\\n]+")) {
            throw new WrongCallException("--delimiter needs at least one character, and no line break.");
        }
        checkMark("--quote", quote, delimiter);
        checkMark("--escape", escape, delimiter);
        if (skipLines != null && skipLines < 0) {
            throw new WrongCallException("--skip-lines cannot be negative.");
        }
        if (escapesMarksOnly && (escape == null || escape.isEmpty())) {
            throw new WrongCallException("--escape-marks-only needs an --escape.");
        }
        if (footerLines > 0 && format != null && format.startsWith("sqoop")) {
            throw new WrongCallException("--skip-footer does not apply to --format " + format + ".");
        }
    }

    /** With no footer, and the format's own escape sequences. */
    public ReadSettings(
            @Nullable String format,
            @Nullable String delimiter,
            @Nullable String quote,
            @Nullable String escape,
            @Nullable Charset encoding,
            @Nullable Boolean header,
            @Nullable Integer skipLines,
            @Nullable String sheet) {
        this(format, delimiter, quote, escape, encoding, header, skipLines, sheet, 0, false);
    }

    /** Whether files are found and read by the rules of a Sqoop export. */
    public boolean followsSqoop() {
        return format != null && format.startsWith("sqoop");
    }

    private static void checkMark(String option, @Nullable String mark, @Nullable String delimiter) {
        if (mark == null || mark.isEmpty()) {
            return;
        }
        char first = mark.charAt(0);
        if (mark.length() > 1 || first > 0x7F || Character.isWhitespace(first)) {
            throw new WrongCallException(option + " takes one ASCII character other than white space, or ''.");
        }
        if (delimiter != null && delimiter.contains(mark)) {
            throw new WrongCallException(option + " cannot be part of the delimiter.");
        }
    }

    /** A {@link Charset} is not serializable, so its name travels in its place. */
    private Object writeReplace() {
        return encoding == null ? this : new Serialized(withEncoding(null), encoding.name());
    }

    private ReadSettings withEncoding(@Nullable Charset other) {
        return new ReadSettings(
                format, delimiter, quote, escape, other, header, skipLines, sheet, footerLines, escapesMarksOnly);
    }

    private record Serialized(ReadSettings settings, String encoding) implements Serializable {
        private Object readResolve() {
            return settings.withEncoding(Charset.forName(encoding));
        }
    }
}
