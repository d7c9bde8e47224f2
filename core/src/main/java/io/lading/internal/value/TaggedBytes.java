package io.lading.internal.value;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Bytes in JSON, written {@code {"base64":"AQI="}} so that they differ from text, whatever column they go to. */
public final class TaggedBytes {
    private static final byte[] OPENING = "{\"base64\":\"".getBytes(US_ASCII);
    private static final int CLOSING_LENGTH = 2;

    private TaggedBytes() {}

    /** The bytes that a nested value stands for, and 8 more; null if it has another form. */
    public static byte @Nullable [] padded(byte[] json, int from, int to) {
        int start = from + OPENING.length;
        int end = to - CLOSING_LENGTH;
        if (start > end || !Arrays.equals(json, from, start, OPENING, 0, OPENING.length)) {
            return null;
        }
        try {
            byte[] decoded = Base64.getDecoder().decode(Arrays.copyOfRange(json, start, end));
            return Arrays.copyOf(decoded, decoded.length + Long.BYTES);
        } catch (IllegalArgumentException e) {
            return null;
        }
    }
}
