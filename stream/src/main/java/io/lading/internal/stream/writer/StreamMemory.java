package io.lading.internal.stream.writer;

import io.lading.internal.job.Tuning;

/** Shares the heap out among a stream's batches, the chunks that are cut from them, and the events that are read. */
public final class StreamMemory {
    private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory();
    private static final long USUAL_BATCH_BYTES = 384L << 20;
    private static final long MAX_BATCH_BYTES = 8L << 30;
    private static final double MAX_HEAP_SHARE = 0.55;

    /** For what does not shrink with the heap: the program, the connections' buffers and the input's. */
    private static final long RESERVED_BYTES = 48L << 20;

    private static final long MIN_BATCH_BYTES = 4L << 20;

    private static final int USUAL_CHUNK_BYTES = 4 << 20;
    /** Each connection holds a chunk and its statement, and two more chunks wait. */
    private static final int CHUNKS_PER_HEAP = 128;

    /** Parsed events take several times the bytes of their lines. */
    private static final int LISTS_PER_HEAP = 128;

    private static final int MAX_LIST_BYTES = 16 << 20;

    private StreamMemory() {}

    /** For the batch that fills and the one that is written, together. */
    static long batchBytes(Tuning tuning) {
        long wanted = tuning.memoryBytes() > 0 ? tuning.memoryBytes() : USUAL_BATCH_BYTES;
        long share = Math.max(MIN_BATCH_BYTES, (long) (MAX_HEAP_SHARE * (double) (HEAP_BYTES - RESERVED_BYTES)));
        return Math.min(MAX_BATCH_BYTES, Math.min(wanted, share));
    }

    static int chunkBytes(Tuning tuning) {
        int wanted = tuning.chunkBytes() > 0 ? tuning.chunkBytes() : USUAL_CHUNK_BYTES;
        return (int) Math.min(wanted, HEAP_BYTES / CHUNKS_PER_HEAP);
    }

    /** How many bytes of messages a reader should parse before it adds their events. */
    public static int listBytes() {
        return (int) Math.min(MAX_LIST_BYTES, HEAP_BYTES / LISTS_PER_HEAP);
    }
}
