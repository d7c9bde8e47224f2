package io.lading.internal.spread;

import io.lading.Counts;
import io.lading.LadingException;
import io.lading.ProgressListener;
import io.lading.RefusedException;
import io.lading.internal.apply.ChunkApplier;
import io.lading.internal.apply.Destination;
import io.lading.internal.job.Workers;
import io.lading.internal.ledger.Digest;
import io.lading.internal.ledger.Parts;
import io.lading.internal.row.Meter;
import io.lading.internal.row.Row;
import io.lading.internal.row.RowBlock;
import io.lading.internal.server.ServerException;
import io.lading.internal.server.Session;
import io.lading.internal.sort.Scratch;
import io.lading.internal.sort.Sorter;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Writes parts of a work table on one connection, each in one transaction, and passes over those that are in. */
public final class PartWriter implements AutoCloseable {
    /** A sorter keeps a quarter of its memory's worth of rows without going to disk. */
    private static final long SORT_BYTES = 6L * Parcel.PART_BYTES;

    /** What kept a part out, and whether it may go in if it is tried again. */
    public record Trouble(String sentence, boolean mayPass) {}

    private record Link(Session session, Parts parts, ChunkApplier applier) {}

    private final Consignment consignment;
    private final RowBlock chunk = new RowBlock(Packer.BATCH_BYTES);
    private final Scratch scratch = new Scratch(Path.of(System.getProperty("java.io.tmpdir")));
    private final Workers workers = new Workers("sorter", 1);
    private @Nullable Link link;
    private @Nullable Sorter sorter;
    private @Nullable Trouble trouble;
    private int part = -1;
    private boolean begun;
    private Counts counts = Counts.ZERO;
    private long hash;

    public PartWriter(Consignment consignment) {
        this.consignment = consignment;
    }

    /** The parcels of one part must come together, in the order of their addresses. */
    public void take(byte[] parcel) {
        attempt(() -> {
            if (Parcel.part(Parcel.address(parcel)) != part) {
                commit();
                begin(Parcel.part(Parcel.address(parcel)));
            }
            if (begun) {
                Parcel.eachRow(parcel, this::add);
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
            Destination destination = consignment.destination();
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
            hash += Digest.hash(row);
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
            counts = counts.plus(link().applier().apply(chunk, 0, false).counts());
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
                new Meter(ProgressListener.NONE).drain(full.sorted(), this::send);
            }
        }
        flush();
        link().parts().commit(part, new Parts.Written(counts, hash));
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
