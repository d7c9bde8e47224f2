package io.lading.internal.compat.sqoop.format;

import io.lading.Message;
import io.lading.Option;
import io.lading.Options;
import io.lading.WrongCallException;
import io.lading.internal.options.OptionValues;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How Sqoop's text is read, beyond its delimiter, quote and escape.
 *
 * @param lineTerminator ends a row, as a line break also does
 * @param nullString NULL in a text column; null for the word {@code null}
 * @param nullNonString the same for any other column
 * @param javaTypes by column; {@code String} makes a field follow the rules for text columns
 */
record SqoopTextSettings(
        @Nullable String lineTerminator,
        boolean quoteRequired,
        @Nullable String nullString,
        @Nullable String nullNonString,
        Map<String, String> javaTypes) {
    SqoopTextSettings {
        if (lineTerminator != null && !lineTerminator.matches("[^\\r\\n]")) {
            throw new WrongCallException(
                    Message.of(Option.LINE_TERMINATOR, " takes one character other than a line break."));
        }
    }

    static SqoopTextSettings of(Options options) {
        return new SqoopTextSettings(
                OptionValues.characters(options, Option.LINE_TERMINATOR),
                options.has(Option.QUOTE_REQUIRED),
                options.value(Option.NULL_STRING).orElse(null),
                options.value(Option.NULL_NON_STRING).orElse(null),
                options.byColumn(Option.JAVA_TYPE));
    }
}
