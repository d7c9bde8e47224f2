package io.lading.internal.stream.source;

import io.lading.internal.job.WorkerPool;
import io.lading.internal.source.file.ReadFailure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Bytes that can be read only once. A thread of its own takes them, since that cannot be interrupted. */
final class PipeByteSource implements ByteSource {
    private static final int CHUNK_BYTES = 64 << 10;
    private static final int MAX_CHUNKS = 64;
    private static final byte[] LAST = {};

    /** A writer that has kept the reader waiting this long, over so many bytes, has no backlog. */
    private static final long IDLE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private static final int IDLE_WINDOW_BYTES = 4 << 20;

    private final String name;
    private final BooleanSupplier stopping;
    private final BlockingQueue<byte[]> chunks = new ArrayBlockingQueue<>(MAX_CHUNKS);
    private final Thread pump;
    private volatile @Nullable IOException failure;
    private ByteBuffer chunk = ByteBuffer.allocate(0);
    private boolean ended;
    private long position;
    private long waitedNanos;

    /** Opens a pipe, which waits for its writer. */
    interface Opener {
        InputStream open() throws IOException;
    }

    /** @param stopping once true, it takes no more, and ends after the bytes that it has taken */
    PipeByteSource(String name, Opener opener, BooleanSupplier stopping) {
        this.name = name;
        this.stopping = stopping;
        pump = new Thread(() -> pump(opener), "lading-input");
        pump.setDaemon(true);
        pump.start();
    }

    private void pump(Opener opener) {
        try {
            try {
                InputStream in = opener.open();
                byte[] buffer = new byte[CHUNK_BYTES];
                for (int count = 0; count >= 0 && !stopping.getAsBoolean(); ) {
                    count = in.read(buffer);
                    if (count > 0) {
                        chunks.put(Arrays.copyOf(buffer, count));
                    }
                }
            } catch (IOException e) {
                failure = e;
            }
            chunks.put(LAST);
        } catch (InterruptedException closed) {
            chunks.clear();
        }
    }

    @Override
    public int read(byte[] into, int offset, int length) {
        if (!chunk.hasRemaining() && !ended && !takeChunk()) {
            return 0;
        }
        if (ended && failure != null) {
            throw ReadFailure.of(name, failure);
        }
        int count = Math.min(length, chunk.remaining());
        chunk.get(into, offset, count);
        waitedNanos = position / IDLE_WINDOW_BYTES == (position + count) / IDLE_WINDOW_BYTES ? waitedNanos : 0;
        position += count;
        return ended ? END : count;
    }

    private boolean takeChunk() {
        boolean stops = stopping.getAsBoolean();
        byte[] next = chunks.poll();
        if (next == null) {
            long start = System.nanoTime();
            try {
                next = chunks.poll(stops ? 4 * IDLE_NANOS : IDLE_NANOS - waitedNanos, TimeUnit.NANOSECONDS);
            } catch (InterruptedException e) {
                throw WorkerPool.stopped(e);
            }
            waitedNanos = next == null ? 0 : waitedNanos + System.nanoTime() - start;
        }
        if (next == null && !stops) {
            return false;
        }
        chunk = ByteBuffer.wrap(next == null ? LAST : next);
        ended = !chunk.hasRemaining();
        return true;
    }

    /** A signal often ends the pipe's writer too. */
    @Override
    public boolean wasCutShort() {
        return stopping.getAsBoolean();
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public void close() {
        pump.interrupt();
    }
}
