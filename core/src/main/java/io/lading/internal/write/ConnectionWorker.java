package io.lading.internal.write;

import io.lading.internal.job.WorkerPool;
import io.lading.internal.server.ServerException;
import io.lading.internal.server.Session;
import io.lading.internal.write.sql.ChunkApplier;
import io.lading.internal.write.sql.ChunkResult;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One connection's work: takes chunks from the queue and commits them, each in its turn. */
final class ConnectionWorker {
    /** Short, since the lock that a chunk waits for may be held by a later chunk that waits for its turn. */
    private static final int PROBING_LOCK_WAIT_SECONDS = 1;

    private static final int MOST_LOCK_RETRIES = 3;

    private final Session session;
    private final ChunkApplier applier;
    private final ChunkWriter.Shared shared;
    private final ChunkQueue queue;
    private final ChunkCommitter committer;
    private long beganNanos;

    ConnectionWorker(Session session, ChunkWriter.Shared shared) {
        this.session = session;
        this.shared = shared;
        queue = shared.queue();
        committer = shared.committer();
        applier = new ChunkApplier(session, shared.destination(), shared.fileNames());
    }

    void run() {
        setLockWait(shared.sideBySide());
        for (Chunk chunk = queue.take(); chunk != null; chunk = queue.take()) {
            ChunkResult outcome = queue.mayRunAhead(chunk) ? runAhead(chunk) : null;
            if (outcome == null) {
                queue.awaitHead(chunk);
                outcome = runAsHead(chunk);
            }
            boolean canUndo = shared.destination().table().transactional();
            if (canUndo) {
                // A load that was stopped may have left this lane behind, and its rejects folder to the next run.
                queue.requireRunning();
            }
            committer.commit(session, chunk, outcome, canUndo);
            shared.size().took(chunk.rows().byteCount(), Duration.ofNanos(System.nanoTime() - beganNanos));
            shared.meter().advance(chunk.share(), committer.counts().read());
            queue.committed(chunk, outcome.isClean());
            shared.pool().giveBack(chunk.rows());
        }
        setLockWait(false);
    }

    /** Null if the chunk has to wait for its turn and start again. */
    private @Nullable ChunkResult runAhead(Chunk chunk) {
        begin();
        try {
            ChunkResult outcome = applier.applyIfClean(chunk.rows());
            if (outcome != null && queue.awaitHeadOrYield(chunk)) {
                return outcome;
            }
        } catch (ServerException e) {
            if (!e.isLockConflict()) {
                throw e;
            }
        }
        session.execute("ROLLBACK");
        return null;
    }

    private ChunkResult runAsHead(Chunk chunk) {
        if (!committer.commitsEachChunk()) {
            return applier.apply(chunk.rows(), committer.room(), shared.hopeful());
        }
        for (int retries = 0; ; retries++) {
            begin();
            try {
                ChunkResult outcome = applier.apply(chunk.rows(), committer.room(), shared.hopeful());
                if (retries > 0) {
                    outcome.noteTrouble();
                    setLockWait(shared.sideBySide());
                }
                return outcome;
            } catch (ServerException e) {
                if (!e.isLockConflict()
                        || retries == MOST_LOCK_RETRIES
                        || !shared.destination().table().transactional()) {
                    throw e;
                }
                queue.askToYield();
                session.execute("ROLLBACK");
                setLockWait(false);
                if (retries > 0) {
                    shared.meter().listener().say("A chunk met others' locks, and is tried again: " + e.text());
                }
                WorkerPool.backOff(retries + 1);
            }
        }
    }

    private void begin() {
        beganNanos = System.nanoTime();
        session.execute("START TRANSACTION");
    }

    private void setLockWait(boolean probing) {
        session.execute("SET SESSION innodb_lock_wait_timeout = "
                + (probing ? PROBING_LOCK_WAIT_SECONDS : session.facts().lockWaitSeconds()));
    }
}
