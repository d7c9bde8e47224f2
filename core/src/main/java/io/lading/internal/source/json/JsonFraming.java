package io.lading.internal.source.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import io.lading.internal.source.file.DecompressedFile;
import io.lading.internal.source.text.TextStream;
import io.lading.spi.ReadSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;

/** How a file's objects are set apart. Valid JSON Lines read the same both ways; a bad line does not. */
enum JsonFraming {
    /** A line is a row. */
    LINES,
    /** Brackets tell where a row ends: arrays of objects, or objects one after another. */
    BRACKETS;

    private static final int START_BYTES = 64 << 10;

    private static final Pattern OBJECT_OR_ARRAY =
            Pattern.compile("(\\[\\s*+)?\\{\\s*+(\"[^\"]*+\"\\s*+:|})|\\[\\s*+]\\s*+\\z");
    private static final Pattern MORE_JSON = Pattern.compile(" *+([\\r\\n{\\[]|\\z)|\\s*+(\\z|,\\s*+\\{)");
    private static final Pattern END_OF_LINE = Pattern.compile("[ \\t]*+([\\r\\n]|\\z)");
    private static final Pattern MULTILINE_OBJECT = Pattern.compile("\\{[ \\t]*+[\\r\\n]\\s*+\"");
    private static final Pattern OBJECT_ON_NEXT_LINE = Pattern.compile("[ \\t]*+[\\r\\n]\\s*+\\{");

    /** The text's start after any white space, with one character for each byte. */
    static String startOf(DecompressedFile content, ReadSettings settings) {
        byte[] start = new byte[(int) Math.min(START_BYTES, 3 * content.maxBytes())];
        try (TextStream stream = new TextStream(content, settings.encoding())) {
            String text = new String(start, 0, stream.read(start, 0, start.length), StandardCharsets.ISO_8859_1);
            Integer skipped = settings.skipLines();
            String[] parts = text.split("\r\n?|\n", skipped == null ? 1 : Math.min(skipped, START_BYTES) + 1);
            return parts[parts.length - 1].stripLeading();
        }
    }

    /** Not so for delimited text whose first field is JSON. */
    static boolean looksLikeJson(String text) {
        if (!OBJECT_OR_ARRAY.matcher(text).lookingAt()) {
            return false;
        }
        int end = endOfFirstValue(text);
        return end < 0 || follows(MORE_JSON, text, end);
    }

    static JsonFraming of(String text) {
        int end = endOfFirstValue(text);
        if (text.startsWith("[")) {
            boolean strayLine = end > 0 && isOneLine(text, end) && follows(OBJECT_ON_NEXT_LINE, text, end);
            return strayLine && !OBJECT_OR_ARRAY.matcher(text).lookingAt() ? LINES : BRACKETS;
        }
        if (end < 0 || !text.startsWith("{")) {
            return MULTILINE_OBJECT.matcher(text).lookingAt() ? BRACKETS : LINES;
        }
        boolean aloneOnItsLine = end < START_BYTES / 2 && isOneLine(text, end) && follows(END_OF_LINE, text, end);
        return aloneOnItsLine ? LINES : BRACKETS;
    }

    private static boolean isOneLine(String text, int end) {
        return text.lastIndexOf('\n', end - 1) < 0 && text.lastIndexOf('\r', end - 1) < 0;
    }

    private static boolean follows(Pattern pattern, String text, int from) {
        return pattern.matcher(text).region(from, text.length()).lookingAt();
    }

    /** The text's length if the value goes on past it, and -1 if it is bad. */
    private static int endOfFirstValue(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.ISO_8859_1);
        try (JsonParser parser = JsonLimits.parser(bytes, 0, bytes.length)) {
            try {
                parser.nextToken();
                parser.skipChildren();
                return (int) parser.currentLocation().getByteOffset();
            } catch (JsonProcessingException e) {
                return parser.currentLocation().getByteOffset() >= bytes.length ? bytes.length : -1;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
