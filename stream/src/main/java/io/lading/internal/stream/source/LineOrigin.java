package io.lading.internal.stream.source;

import io.lading.stream.EventPosition;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * A line of an input. Its offset counts the lines that are not blank, so other line ends leave it as it is.
 *
 * @param chain the hash of the lines up to this one
 * @param memory that of the reader
 * @param text null unless it may be needed among the rejects
 */
record LineOrigin(
        String partition,
        String source,
        long line,
        long nextOffset,
        long chain,
        String memory,
        @Nullable LineText text) implements EventPosition {
    private static final int CHAIN_DIGITS = 16;

    static String spell(long chain) {
        return HexFormat.of().toHexDigits(chain);
    }

    static String memoryIn(String mark) {
        return mark.substring(Math.min(mark.length(), CHAIN_DIGITS));
    }

    LineOrigin remembering(String newMemory) {
        return new LineOrigin(partition, source, line, nextOffset, chain, newMemory, text);
    }

    @Override
    public long offset() {
        return nextOffset;
    }

    @Override
    public String mark() {
        return spell(chain) + memory;
    }

    @Override
    public int heldBytes() {
        return text == null ? 0 : text.heldBytes();
    }
}
