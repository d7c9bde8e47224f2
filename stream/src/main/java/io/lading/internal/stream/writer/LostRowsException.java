package io.lading.internal.stream.writer;

/** A table has lost rows that the stream wrote to it. Each front door adds its own way on. */
public final class LostRowsException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    LostRowsException(String table) {
        super("Table " + table
                + " no longer has the rows that the stream wrote to it: it was dropped, emptied, restored"
                + " from a backup or changed by someone else.");
    }
}
