package io.lading.internal.cluster;

import io.lading.Counts;
import io.lading.LadingException;
import io.lading.ProgressListener;
import io.lading.RefusedException;
import io.lading.internal.job.WorkerPool;
import io.lading.internal.ledger.ClusterPartLog;
import io.lading.internal.ledger.RowDigest;
import io.lading.internal.row.Row;
import io.lading.internal.row.RowBlock;
import io.lading.internal.row.StepProgress;
import io.lading.internal.row.sort.Sorter;
import io.lading.internal.scratch.ScratchFolder;
import io.lading.internal.server.ServerException;
import io.lading.internal.server.Session;
import io.lading.internal.write.sql.ChunkApplier;
import io.lading.internal.write.sql.WriteTarget;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Writes parts of a work table on one connection, each in one transaction, and passes over those that are in. */
public final class PartWriter implements AutoCloseable {
    /** A sorter keeps a quarter of its memory's worth of rows without going to disk. */
    private static final long SORT_BYTES = 6L * RowPacket.PART_BYTES;

    /** What kept a part out, and whether it may go in if it is tried again. */
    public record Trouble(String sentence, boolean mayPass) {}

    private record Link(Session session, ClusterPartLog parts, ChunkApplier applier) {}

    private final WriteTask consignment;
    private final RowBlock chunk = new RowBlock(PartitionEncoder.BATCH_BYTES);
    private final ScratchFolder scratch = new ScratchFolder(Path.of(System.getProperty("java.io.tmpdir")));
    private final WorkerPool workers = new WorkerPool("sorter", 1);
    private @Nullable Link link;
    private @Nullable Sorter sorter;
    private @Nullable Trouble trouble;
    private int part = -1;
    private boolean begun;
    private Counts counts = Counts.ZERO;
    private long hash;

    public PartWriter(WriteTask consignment) {
        this.consignment = consignment;
    }

    /** The parcels of one part must come together, in the order of their addresses. */
    public void take(byte[] parcel) {
        attempt(() -> {
            if (RowPacket.part(RowPacket.address(parcel)) != part) {
                commit();
                begin(RowPacket.part(RowPacket.address(parcel)));
            }
            if (begun) {
                RowPacket.eachRow(parcel, this::add);
            }
        });
    }

    /** Commits the last part; returns what kept any part out. */
    public @Nullable Trouble finish() {
        attempt(this::commit);
        return trouble;
    }

    private void attempt(Runnable step) {
        try {
            if (trouble == null) {
                step.run();
            }
        } catch (ServerException e) {
            giveUp(e.explained(), e.isConnectionLost());
        } catch (LadingException e) {
            giveUp(e, e.kind() == LadingException.Kind.INTERRUPTED);
        }
    }

    private void giveUp(LadingException failure, boolean mayPass) {
        trouble = new Trouble(String.valueOf(failure.getMessage()), mayPass);
        close();
    }

    private Link link() {
        if (link == null) {
            WriteTarget destination = consignment.destination();
            Session session = Session.open(consignment.login);
            link = new Link(session, consignment.parts(session), new ChunkApplier(session, destination, file -> ""));
        }
        return link;
    }

    private void begin(int next) {
        part = next;
        counts = Counts.ZERO;
        hash = 0;
        begun = link().parts().begin(part);
        sorter = begun && consignment.sorts ? new Sorter(scratch, workers, SORT_BYTES) : null;
    }

    private void add(Row row) {
        if (row.shape() > 0) {
            throw new RefusedException("The rows are not those that were checked.");
        }
        if (row.shape() != Row.REJECTED) {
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
        if (chunk.byteCount() >= consignment.chunkBytes) {
            flush();
        }
    }

    /** Which row the server refuses can depend on rows of other parts, so that is left to a load in order. */
    private void flush() {
        if (chunk.count() > 0) {
            counts = counts.plus(link().applier().apply(chunk, 0).counts());
            chunk.clear();
        }
        if (counts.rejected() > 0) {
            throw new RefusedException("The server refused a row.");
        }
    }

    private void commit() {
        if (!begun) {
            return;
        }
        if (sorter != null) {
            try (Sorter full = sorter) {
                new StepProgress(ProgressListener.NONE).drain(full.sorted(), this::send);
            }
        }
        flush();
        link().parts().commit(part, new ClusterPartLog.Written(counts, hash));
        begun = false;
    }

    /** Undoes a part that has not committed. */
    @Override
    public void close() {
        if (link != null) {
            link.session().close();
        }
        if (sorter != null) {
            sorter.close();
        }
        workers.close();
        scratch.close();
    }
}
