package io.lading.internal.stream.source;

import io.lading.stream.EventPosition;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * A line of an input. Its offset counts the lines that are not blank, so other line ends leave it as it is.
 *
 * @param rollingHash the hash of the lines up to this one
 * @param routingState the reader's, which is stored in the mark
 * @param text null unless it may be needed among the rejects
 */
record LinePosition(
        String partition,
        String source,
        long line,
        long nextOffset,
        long rollingHash,
        String routingState,
        @Nullable LineText text)
        implements EventPosition {
    private static final int HASH_DIGITS = 16;

    static String hex(long rollingHash) {
        return HexFormat.of().toHexDigits(rollingHash);
    }

    static String routingStateIn(String mark) {
        return mark.substring(Math.min(mark.length(), HASH_DIGITS));
    }

    LinePosition withRoutingState(String newState) {
        return new LinePosition(partition, source, line, nextOffset, rollingHash, newState, text);
    }

    @Override
    public long offset() {
        return nextOffset;
    }

    @Override
    public String mark() {
        return hex(rollingHash) + routingState;
    }

    @Override
    public int heldBytes() {
        return text == null ? 0 : text.heldBytes();
    }
}
