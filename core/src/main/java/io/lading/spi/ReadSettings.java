package io.lading.spi;

import io.lading.Message;
import io.lading.Option;
import io.lading.WrongCallException;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How text is cut into rows and fields. What is null is detected; what is given is never overruled.
 *
 * @param format one of {@link #FORMATS}, or the name of a {@link FileFormat} on the class path
 * @param delimiter any text without a line break
 * @param quote one ASCII character, or empty for none
 * @param escape one ASCII character; null or empty for none
 * @param encoding null for UTF-8, or what a byte-order mark says
 * @param skipLines physical lines to skip before the header or first row
 * @param sheet a workbook's sheet, by name or by number from 1; null for the first
 * @param footerLines lines to skip at the end, not counting empty ones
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
    /** The formats that come with Lading. */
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

    /** Leaves everything to detection. */
    public static final ReadSettings DETECT = builder().build();

    /** Checks each setting, and those that exclude each other. */
    public ReadSettings {
        if (format != null) {
            format = format.toLowerCase(Locale.ROOT);
            if (!FORMATS.contains(format) && FileFormat.named(format) == null) {
                throw new WrongCallException(Message.of(
                        Option.FORMAT, " must be one of ", String.join(", ", FORMATS), ", not ", format, "."));
            }
        }
        if (delimiter != null && !delimiter.matches("[^\\r\\n]+")) {
            throw new WrongCallException(
                    Message.of(Option.DELIMITER, " needs at least one character, and no line break."));
        }
        if (quote != null) {
            checkMark(Option.QUOTE, quote, delimiter);
        }
        if (escape != null) {
            checkMark(Option.ESCAPE, escape, delimiter);
        }
        if (skipLines != null && skipLines < 0) {
            throw new WrongCallException(Message.of(Option.SKIP_LINES, " cannot be negative."));
        }
        if (escapesMarksOnly && (escape == null || escape.isEmpty())) {
            throw new WrongCallException(Message.of(Option.ESCAPE_MARKS_ONLY, " needs an ", Option.ESCAPE, "."));
        }
    }

    /** Starts from {@link #DETECT}. */
    public static Builder builder() {
        return new Builder();
    }

    /** Starts from these settings. */
    public Builder toBuilder() {
        return builder()
                .format(format)
                .delimiter(delimiter)
                .quote(quote)
                .escape(escape)
                .encoding(encoding)
                .header(header)
                .skipLines(skipLines)
                .sheet(sheet)
                .footerLines(footerLines)
                .escapesMarksOnly(escapesMarksOnly);
    }

    private static void checkMark(Option option, String mark, @Nullable String delimiter) {
        if (mark.isEmpty()) {
            return;
        }
        char first = mark.charAt(0);
        if (mark.length() > 1 || first > 0x7F || Character.isWhitespace(first)) {
            throw new WrongCallException(
                    Message.of(option, " takes one ASCII character other than white space, or ''."));
        }
        if (delimiter != null && delimiter.contains(mark)) {
            throw new WrongCallException(Message.of(option, " cannot be part of the delimiter."));
        }
    }

    /** A {@link Charset} is not serializable, so its name travels in its place. */
    private Object writeReplace() {
        return encoding == null
                ? this
                : new Serialized(toBuilder().encoding(null).build(), encoding.name());
    }

    /** Sets the components by name. It is not safe for use by several threads. */
    public static final class Builder {
        private @Nullable String format;
        private @Nullable String delimiter;
        private @Nullable String quote;
        private @Nullable String escape;
        private @Nullable Charset encoding;
        private @Nullable Boolean header;
        private @Nullable Integer skipLines;
        private @Nullable String sheet;
        private int footerLines;
        private boolean escapesMarksOnly;

        private Builder() {}

        public Builder format(@Nullable String value) {
            format = value;
            return this;
        }

        public Builder delimiter(@Nullable String value) {
            delimiter = value;
            return this;
        }

        public Builder quote(@Nullable String value) {
            quote = value;
            return this;
        }

        public Builder escape(@Nullable String value) {
            escape = value;
            return this;
        }

        public Builder encoding(@Nullable Charset value) {
            encoding = value;
            return this;
        }

        public Builder header(@Nullable Boolean value) {
            header = value;
            return this;
        }

        public Builder skipLines(@Nullable Integer value) {
            skipLines = value;
            return this;
        }

        public Builder sheet(@Nullable String value) {
            sheet = value;
            return this;
        }

        public Builder footerLines(int value) {
            footerLines = value;
            return this;
        }

        public Builder escapesMarksOnly(boolean value) {
            escapesMarksOnly = value;
            return this;
        }

        public ReadSettings build() {
            return new ReadSettings(
                    format,
                    delimiter,
                    quote,
                    escape,
                    encoding,
                    header,
                    skipLines,
                    sheet,
                    footerLines,
                    escapesMarksOnly);
        }
    }

    private record Serialized(ReadSettings settings, String encoding) implements Serializable {
        private Object readResolve() {
            return settings.toBuilder().encoding(Charset.forName(encoding)).build();
        }
    }
}
