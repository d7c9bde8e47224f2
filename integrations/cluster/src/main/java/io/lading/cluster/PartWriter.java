package io.lading.cluster;

import io.lading.Counts;
import io.lading.LadingException;
import io.lading.Message;
import io.lading.ProgressListener;
import io.lading.RefusedException;
import io.lading.internal.job.WorkerPool;
import io.lading.internal.ledger.RowDigest;
import io.lading.internal.row.Row;
import io.lading.internal.row.RowBlock;
import io.lading.internal.row.StepProgress;
import io.lading.internal.row.sort.Sorter;
import io.lading.internal.scratch.ScratchFolder;
import io.lading.internal.server.ServerException;
import io.lading.internal.server.Session;
import io.lading.internal.write.ChunkSize;
import io.lading.internal.write.sql.ChunkApplier;
import io.lading.internal.write.sql.WriteTarget;
import java.io.Serializable;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Writes parts of a work table on one connection, each in one transaction, and skips those that another attempt has
 * committed. One task uses it, and closes it.
 */
public final class PartWriter implements AutoCloseable {
    /** A sorter keeps a quarter of its memory's worth of rows without going to disk. */
    private static final long SORT_BYTES = 6L * RowPacket.PART_BYTES;

    /** Why a part was not committed. */
    record Failure(Message message, boolean isRetryable) implements Serializable {}

    private record OpenConnection(Session session, ClusterPartLog parts, ChunkApplier applier) {}

    private final WriteTask task;
    private final ChunkSize chunkSize;
    private final RowBlock chunk = new RowBlock(PartitionEncoder.BATCH_BYTES);
    private final ScratchFolder scratch = new ScratchFolder(Path.of(System.getProperty("java.io.tmpdir")));
    private final WorkerPool workers = new WorkerPool("sorter", 1);
    private @Nullable OpenConnection connection;
    private @Nullable Sorter sorter;
    private @Nullable Failure failure;
    private int part = -1;
    private boolean isInTransaction;
    private Counts counts = Counts.ZERO;
    private long hash;
    private int chunkBytes;

    /** Connects when the first packet comes. */
    public PartWriter(WriteTask task) {
        this.task = task;
        chunkSize = ChunkSize.fixed(task.chunkBytes);
        chunkBytes = chunkSize.next();
    }

    /** The packets of one part must come together, in the order of their addresses. */
    public void write(byte[] packet) {
        attempt(() -> {
            if (RowPacket.part(RowPacket.address(packet)) != part) {
                commit();
                begin(RowPacket.part(RowPacket.address(packet)));
            }
            if (isInTransaction) {
                RowPacket.eachRow(packet, this::add);
            }
        });
    }

    /** Commits the last part. Returns null, or a packet for the driver that says why some part was not committed. */
    public byte @Nullable [] finish() {
        attempt(this::commit);
        return failure == null ? null : RowPacket.ofObject(failure);
    }

    private void attempt(Runnable step) {
        try {
            if (failure == null) {
                step.run();
            }
        } catch (ServerException e) {
            giveUp(e.explained(), e.isConnectionLost());
        } catch (LadingException e) {
            giveUp(e, e.kind() == LadingException.Kind.INTERRUPTED);
        }
    }

    private void giveUp(LadingException cause, boolean isRetryable) {
        failure = new Failure(cause.message(), isRetryable);
        close();
    }

    private OpenConnection connection() {
        if (connection == null) {
            WriteTarget target = task.target();
            Session session = Session.open(task.login);
            connection =
                    new OpenConnection(session, task.parts(session), new ChunkApplier(session, target, file -> ""));
        }
        return connection;
    }

    private void begin(int next) {
        part = next;
        counts = Counts.ZERO;
        hash = 0;
        isInTransaction = connection().parts().begin(part);
        sorter = isInTransaction && task.sorts ? new Sorter(scratch, workers, SORT_BYTES) : null;
    }

    private void add(Row row) {
        if (row.layout() > 0) {
            throw new RefusedException("The rows are not those that were checked.");
        }
        if (row.layout() != Row.REJECTED) {
            hash += RowDigest.hash(row);
            if (sorter == null) {
                send(row);
            } else {
                sorter.add(row);
            }
        }
    }

    private void send(Row row) {
        chunk.add(row);
        if (chunk.byteCount() >= chunkBytes) {
            flush();
        }
    }

    /** Which row the server refuses can depend on rows of other parts, so that is left to a load in order. */
    private void flush() {
        if (chunk.count() > 0) {
            counts = counts.plus(connection().applier().apply(chunk, 0).counts());
            chunk.clear();
            chunkBytes = chunkSize.next();
        }
        if (counts.rejected() > 0) {
            throw new RefusedException("The server refused a row.");
        }
    }

    private void commit() {
        if (!isInTransaction) {
            return;
        }
        if (sorter != null) {
            try (Sorter full = sorter) {
                new StepProgress(ProgressListener.NONE).drain(full.sorted(), this::send);
            }
        }
        flush();
        connection().parts().commit(part, new ClusterPartLog.Written(counts, hash));
        isInTransaction = false;
    }

    /** Rolls back a part that has not committed. */
    @Override
    public void close() {
        if (connection != null) {
            connection.session().close();
        }
        if (sorter != null) {
            sorter.close();
        }
        workers.close();
        scratch.close();
    }
}
