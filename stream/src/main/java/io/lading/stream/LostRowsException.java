package io.lading.stream;

/** A table has lost rows that the stream wrote to it. The message leaves the remedy to the caller. */
public final class LostRowsException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** For the table that has lost rows. */
    public LostRowsException(String table) {
        super("Table " + table
                + " no longer has the rows that the stream wrote to it: it was dropped, emptied, restored"
                + " from a backup or changed by someone else.");
    }
}
