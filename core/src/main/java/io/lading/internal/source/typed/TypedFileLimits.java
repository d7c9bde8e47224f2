package io.lading.internal.source.typed;

/** What a typed file may ask for. Each is checked before the memory is taken. */
public final class TypedFileLimits {
    public static final int MAX_FIELDS = 4096;
    public static final int MAX_DEPTH = 200;
    public static final int MAX_ROW_BYTES = 64 << 20;
    /** Of one unpacked page or block, and of a footer. */
    public static final int MAX_BLOCK_BYTES = 256 << 20;
    /** Of the pages or the stripe that one row needs at once. */
    public static final int MAX_HELD_BYTES = 384 << 20;

    private TypedFileLimits() {}

    /** Refuses too many bytes, in a sentence that starts with {@code what}, such as "a page takes". */
    public static void checkBytes(long bytes, long maxBytes, String what) {
        if (bytes > maxBytes) {
            throw new UnreadableException(what + " more than " + (maxBytes >> 20) + " MiB, which is Lading's limit");
        }
    }

    public static void checkFields(int count) {
        if (count > MAX_FIELDS) {
            throw new UnreadableException("it has " + count + " columns, and Lading's limit is " + MAX_FIELDS);
        }
    }

    public static void checkDepth(int depth) {
        if (depth > MAX_DEPTH) {
            throw new UnreadableException("it is nested more than " + MAX_DEPTH + " deep, which is Lading's limit");
        }
    }
}
