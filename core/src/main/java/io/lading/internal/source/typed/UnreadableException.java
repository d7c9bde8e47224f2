package io.lading.internal.source.typed;

/** A file that may be sound is past a limit, or uses what Lading does not read. */
public final class UnreadableException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** @param why a clause about the file, such as "it is encrypted" */
    public UnreadableException(String why) {
        super(why);
    }
}
