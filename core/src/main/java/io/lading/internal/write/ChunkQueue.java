package io.lading.internal.write;

import io.lading.internal.job.WorkerPool;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Hands chunks to the connections, and makes them commit in order.
 *
 * <p>The <em>head</em> is the first chunk that has not committed. Later chunks may run ahead of it, uncommitted. If one
 * of them touches a row or key that an earlier chunk needs, the server's locks reveal it: the earlier chunk waits, times
 * out and asks the later ones to yield, that is, to roll back. So the table ends as if the chunks had run one by one.
 */
final class ChunkQueue {
    private final long maxBytes;
    private final Deque<Chunk> waiting = new ArrayDeque<>();
    private long heldBytes;
    private long head;
    private long lastRunningAlone = -1;
    private boolean yielding;
    private boolean lastChunkWasRetried;
    private boolean ended;
    private boolean stopped;

    /** Thrown at a thread that waits here once another has failed. */
    static final class Stopped extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    /** @param maxBytes for all chunks that have not committed; a single one may be larger */
    ChunkQueue(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    synchronized void put(Chunk chunk) {
        waiting.add(chunk);
        heldBytes += chunk.rows().byteCount();
        notifyAll();
        await(() -> heldBytes < maxBytes && waiting.size() < 2);
    }

    synchronized void end() {
        ended = true;
        notifyAll();
    }

    /** Null at the end. */
    synchronized @Nullable Chunk take() {
        await(() -> (ended || !waiting.isEmpty()) && head > lastRunningAlone);
        Chunk chunk = waiting.poll();
        if (chunk != null && chunk.runsAlone()) {
            lastRunningAlone = chunk.number();
        }
        notifyAll();
        return chunk;
    }

    /** A chunk with a bad row must start again as the head, so none runs ahead while recent chunks had such rows. */
    synchronized boolean mayRunAhead(Chunk chunk) {
        return head != chunk.number() && !chunk.runsAlone() && !yielding && !lastChunkWasRetried;
    }

    /** Waits until the chunk is the head; false if it has to yield first. */
    synchronized boolean awaitHeadOrYield(Chunk chunk) {
        await(() -> head == chunk.number() || yielding);
        return head == chunk.number();
    }

    synchronized void awaitHead(Chunk chunk) {
        await(() -> head == chunk.number());
    }

    synchronized void askToYield() {
        yielding = true;
        notifyAll();
    }

    /** @param clean whether the head went in at the first try, with no row refused by the server */
    synchronized void committed(Chunk chunk, boolean clean) {
        head++;
        heldBytes -= chunk.rows().byteCount();
        yielding = false;
        lastChunkWasRetried = !clean;
        notifyAll();
    }

    synchronized void stop() {
        stopped = true;
        notifyAll();
    }

    private void await(BooleanSupplier condition) {
        try {
            while (!stopped && !condition.getAsBoolean()) {
                wait();
            }
        } catch (InterruptedException e) {
            throw WorkerPool.stopped(e);
        }
        requireRunning();
    }

    synchronized void requireRunning() {
        if (stopped) {
            throw new Stopped();
        }
    }
}
