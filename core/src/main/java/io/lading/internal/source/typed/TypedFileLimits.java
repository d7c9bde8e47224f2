package io.lading.internal.source.typed;

/** What a typed file may ask for. Each is checked before the memory is taken. */
public final class TypedFileLimits {
    public static final int MOST_FIELDS = 4096;
    public static final int MOST_DEPTH = 200;
    public static final int MOST_ROW_BYTES = 64 << 20;
    /** Of one unpacked page or block, and of a footer. */
    public static final int MOST_BLOCK_BYTES = 256 << 20;
    /** Of the pages or the stripe that one row needs at once. */
    public static final int MOST_HELD_BYTES = 384 << 20;

    private TypedFileLimits() {}

    /** Refuses too many bytes, in a sentence that starts with {@code what}, such as "a page takes". */
    public static void checkBytes(long bytes, long mostBytes, String what) {
        if (bytes > mostBytes) {
            throw new UnreadableException(what + " more than " + (mostBytes >> 20) + " MiB, which is Lading's limit");
        }
    }

    public static void checkFields(int count) {
        if (count > MOST_FIELDS) {
            throw new UnreadableException("it has " + count + " columns, and Lading's limit is " + MOST_FIELDS);
        }
    }

    public static void checkDepth(int depth) {
        if (depth > MOST_DEPTH) {
            throw new UnreadableException("it is nested more than " + MOST_DEPTH + " deep, which is Lading's limit");
        }
    }
}
