package io.lading.spi;

import java.io.Serializable;

/**
 * Consecutive rows of a file that can be read without those before them.
 *
 * @param from the position of its first row
 * @param to the position of the row after its last, or {@link #END}
 * @param line that of its first row
 */
public record FileSplit(long from, long to, long line) implements Serializable {
    /** The end of the last split. */
    public static final long END = Long.MAX_VALUE;
}
