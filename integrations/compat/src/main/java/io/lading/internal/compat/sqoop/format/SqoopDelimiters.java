package io.lading.internal.compat.sqoop.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lading.Message;
import io.lading.Option;
import io.lading.WrongCallException;
import io.lading.spi.ReadSettings;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The characters that give the text its structure. */
final class SqoopDelimiters {
    /** Equal to no byte. */
    static final int NONE = 256;

    /** Whether the rules are those of {@code LOAD DATA}. */
    final boolean direct;

    final byte[] delimiter;
    /** Empty if only line breaks end rows. */
    final byte[] terminator;

    final int quote;
    final int escape;
    final boolean doublesQuotes;
    private final boolean[] mayMatter = new boolean[256];

    SqoopDelimiters(ReadSettings reading, SqoopTextSettings text) {
        direct = SqoopFormat.Direct.NAME.equals(reading.format());
        delimiter = Objects.requireNonNullElse(reading.delimiter(), ",").getBytes(UTF_8);
        terminator = Objects.toString(text.lineTerminator(), "").getBytes(UTF_8);
        quote = mark(reading.quote(), NONE);
        int givenEscape = mark(reading.escape(), direct ? '\\' : NONE);
        escape = givenEscape == quote ? NONE : givenEscape;
        doublesQuotes = direct || givenEscape == quote;
        if (Arrays.equals(delimiter, terminator)
                || delimiter[0] == quote
                || delimiter[0] == escape
                || (terminator.length > 0 && (terminator[0] == quote || terminator[0] == escape))) {
            throw new WrongCallException("The delimiter and the line terminator must each be a character apart.");
        }
        if (text.quoteRequired() && quote == NONE) {
            throw new WrongCallException(Message.of(Option.QUOTE_REQUIRED, " needs ", Option.QUOTE, "."));
        }
        for (int first : new int[] {'\n', '\r', delimiter[0], terminator.length == 0 ? NONE : terminator[0], escape}) {
            mayMatter[first & 0xFF] |= first != NONE;
        }
    }

    private static int mark(@Nullable String given, int usual) {
        return given == null ? usual : given.isEmpty() ? NONE : given.charAt(0);
    }

    /** The first byte from {@code from} on that may end a bare field or be an escape. A line break must follow. */
    int find(byte[] bytes, int from) {
        int at = from;
        while (!mayMatter[bytes[at] & 0xFF]) {
            at++;
        }
        return at;
    }

    boolean isDelimiter(byte[] bytes, int at) {
        return bytes[at] == delimiter[0] && (delimiter.length == 1 || startsWith(bytes, at, delimiter));
    }

    boolean isTerminator(byte[] bytes, int at) {
        return terminator.length > 0 && startsWith(bytes, at, terminator);
    }

    boolean endsRow(byte[] bytes, int at) {
        return bytes[at] == '\n' || bytes[at] == '\r' || isTerminator(bytes, at);
    }

    /** Stops at the first difference, which the line break after the text always is. */
    private static boolean startsWith(byte[] bytes, int at, byte[] mark) {
        for (int i = 0; i < mark.length; i++) {
            if (bytes[at + i] != mark[i]) {
                return false;
            }
        }
        return true;
    }
}
