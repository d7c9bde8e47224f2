package io.lading.internal.stream.source;

import java.nio.ByteBuffer;

/** A copy of a line. It shares its start with an earlier one where it can, as a schema is most of each line. */
final class LineText {
    static final LineText EMPTY = new LineText(new byte[0], 0, new byte[0]);

    private static final int OWN_BYTES = 40;

    private final byte[] head;
    private final int headLength;
    private final byte[] rest;

    private LineText(byte[] head, int headLength, byte[] rest) {
        this.head = head;
        this.headLength = headLength;
        this.rest = rest;
    }

    /** Copies a line that comes after this one. */
    LineText next(ByteBuffer line) {
        int shared = line.mismatch(ByteBuffer.wrap(head));
        boolean shares = shared > line.remaining() / 2;
        byte[] copy = new byte[line.remaining() - (shares ? shared : 0)];
        line.get(line.limit() - copy.length, copy);
        return shares ? new LineText(head, shared, copy) : new LineText(copy, copy.length, EMPTY.rest);
    }

    int heldBytes() {
        return OWN_BYTES + (rest.length == 0 ? headLength : rest.length);
    }

    byte[] bytes() {
        return ByteBuffer.allocate(headLength + rest.length)
                .put(head, 0, headLength)
                .put(rest)
                .array();
    }
}
