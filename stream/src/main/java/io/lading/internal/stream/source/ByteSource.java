package io.lading.internal.stream.source;

/** Bytes that may be slow to come. */
interface ByteSource extends AutoCloseable {
    int END = -1;

    /** Returns how many it read, 0 if none have come for a moment, or {@link #END}. */
    int read(byte[] into, int offset, int length);

    /** Whether the end that it has come to may lie within a line that went on. */
    boolean wasCutShort();

    /** How many of the input's own bytes it has read. */
    long position();

    @Override
    void close();
}
