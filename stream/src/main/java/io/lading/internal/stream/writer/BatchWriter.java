package io.lading.internal.stream.writer;

import static java.util.Objects.requireNonNull;

import io.lading.Counts;
import io.lading.LadingException;
import io.lading.Reject;
import io.lading.internal.job.WorkerPool;
import io.lading.internal.load.plan.Planner;
import io.lading.internal.row.Row;
import io.lading.internal.row.StepProgress;
import io.lading.internal.server.ServerException;
import io.lading.internal.server.Session;
import io.lading.internal.stream.offset.StreamOffset;
import io.lading.internal.write.ChunkSize;
import io.lading.internal.write.Throttle;
import io.lading.internal.write.sql.ChunkApplier;
import io.lading.stream.BadEventException;
import io.lading.stream.LostRowsException;
import io.lading.stream.RejectSink;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** One batch's way into its tables. It knows how far it has come, so it can go on after an outage. */
final class BatchWriter {
    private static final int CONNECTIONS = 4;

    /** Under this many rows, a stretch is not worth a sweep. */
    private static final int MANY_ROWS = 20_000;

    private final StreamJob job;
    private final EventBatch batch;
    private final Means means;
    private final BitSet done;
    private final Row view = new Row();
    private final Map<TableBinding, ChunkApplier> appliers = new HashMap<>();
    private final int chunkBytes;
    private final int chunkRows;

    /** The partitions of the piece at hand, as of its start. If one is lost meanwhile, the piece is undone. */
    private final Set<PartitionLease> held = new HashSet<>();

    /** The first event that has not committed. */
    private int next;

    private int sweptUntil;

    /** What the passages of a stream share. */
    record Means(
            ReconnectingSession link,
            OffsetCommitter books,
            LostRowsCheck rowsCheck,
            Throttle pace,
            TransactionSize stride,
            Rejects rejects,
            StepProgress meter) {}

    BatchWriter(StreamJob job, EventBatch batch, Means means) {
        this.job = job;
        this.batch = batch;
        this.means = means;
        done = batch.countedBefore;
        chunkBytes = StreamMemory.chunkBytes(Planner.chunkBytes(job.tuning()));
        chunkRows = Throttle.chunkRows(job.tuning());
    }

    void goOn() {
        appliers.clear();
        means.books().reconcileIfDue(means.link());
        while (next < batch.entries.size()) {
            WorkerPool.requireRunning();
            unlessPositionsDiffer(() -> {
                if (next >= sweptUntil) {
                    sweep();
                }
                applyPiece(admitPiece());
                means.meter().advance(0, means.books().counts().read());
            });
        }
        if (batch.confirms) {
            means.books().reconcile(means.link());
            unlessPositionsDiffer(means.rowsCheck()::requireAllIntact);
        }
    }

    /** Drops the rest of the batch's partitions, whose readers must then go back to their positions. */
    void rewind() {
        batch.entries.subList(next, batch.entries.size()).stream()
                .map(EventBatch.Entry::claim)
                .filter(PartitionLease::isHeld)
                .forEach(claim -> claim.rewound = true);
    }

    /** A missing table, parent or row is no failure if the server has lost the commit that made it. */
    private void unlessPositionsDiffer(Runnable step) {
        try {
            step.run();
        } catch (OffsetCommitter.Overtaken e) {
            means.books().reconcile(means.link());
        } catch (ServerException | BadEventException | LostRowsException e) {
            if (e instanceof ServerException server && server.explained().kind() == LadingException.Kind.INTERRUPTED) {
                throw e;
            }
            List<PartitionLease> before = means.books().held();
            means.link().session().execute("ROLLBACK");
            means.books().reconcile(means.link());
            if (before.stream().noneMatch(claim -> claim.rewound)) {
                if (e instanceof ServerException) {
                    // A table that was dropped is better told as the loss that it is.
                    means.rowsCheck().requireAllIntact();
                }
                throw e;
            }
        }
    }

    private void sweep() {
        Map<TableBinding, IntStream.Builder> byTable = new LinkedHashMap<>();
        Set<TableBinding> unsure = new HashSet<>(batch.inexact);
        int end = next;
        for (long room = means.rejects().room(); end < batch.entries.size(); end++) {
            EventBatch.Entry entry = batch.entries.get(end);
            if (entry.standsAlone() || (entry.reject() != null && --room < 0)) {
                break;
            }
            if (entry.claim().isHeld()) {
                gather(entry, byTable, unsure);
            }
        }
        unsure.retainAll(byTable.keySet());
        // A stream that stops at a bad event should not have gone past it.
        boolean mayLeadOthers = unsure.isEmpty()
                || (job.maxRejects() == Long.MAX_VALUE
                        && unsure.stream().noneMatch(fit -> fit.table.triggers().possible()));
        for (Map.Entry<TableBinding, IntStream.Builder> table : byTable.entrySet()) {
            int[] rows = table.getValue().build().toArray();
            if (mayLeadOthers
                    && !unsure.contains(table.getKey())
                    && rows.length > Math.min(MANY_ROWS, chunkRows)
                    && !sweep(table.getKey(), rows)) {
                break;
            }
        }
        sweptUntil = end + 1;
    }

    /** False if the server refused a row. */
    private boolean sweep(TableBinding fit, int[] rows) {
        int connections = job.tuning().threads() > 0 ? job.tuning().threads() : CONNECTIONS;
        ChunkSize size = job.tuning().chunkBytes() == 0
                ? ChunkSize.steered(chunkBytes, means.link().session().isFar())
                : ChunkSize.fixed(chunkBytes);
        try {
            means.rowsCheck().requireIntact(means.link().session(), fit);
            new SortedBatchWrite(batch, fit, rows, means, done)
                    .write(means.link().sessions(connections), means.pace(), size, chunkRows, means.meter());
            return true;
        } catch (SortedBatchWrite.Refused e) {
            return false;
        } finally {
            // The server may be short of connections, and a lane that was stopped keeps its short wait for locks.
            means.link().close();
            appliers.clear();
        }
    }

    private void gather(
            EventBatch.Entry entry, Map<TableBinding, IntStream.Builder> byTable, Set<TableBinding> unsure) {
        for (int row = entry.firstRow(); row < entry.endRow(); row++) {
            if (isToDo(row)) {
                TableBinding fit = requireNonNull(entry.fit());
                byTable.computeIfAbsent(fit, first -> IntStream.builder()).add(row);
                if (!fit.isSure(batch.rows.get(row, view).shape())) {
                    unsure.add(fit);
                }
            }
        }
    }

    private boolean isToDo(int row) {
        return !done.get(row) && !batch.appliedBefore.get(row);
    }

    /** Waits until the pace allows it. */
    private int admitPiece() {
        int mostRows = Math.min(chunkRows, means.stride().rows());
        long bytes = 0;
        int rows = 0;
        int end = next;
        while (end < batch.entries.size() && rows < mostRows && bytes < chunkBytes) {
            EventBatch.Entry entry = batch.entries.get(end++);
            for (int row = entry.firstRow(); row < entry.endRow(); row++) {
                if (isToDo(row)) {
                    rows++;
                    bytes += batch.rows.get(row, view).size();
                }
            }
        }
        means.pace().admit(rows, () -> {});
        return end;
    }

    /** Commits the events up to {@code wantedEnd}, or up to one that the server refuses. */
    private void applyPiece(int wantedEnd) {
        Session session = means.link().session();
        held.clear();
        batch.entries.subList(next, wantedEnd).stream()
                .map(EventBatch.Entry::claim)
                .filter(PartitionLease::isHeld)
                .forEach(held::add);
        int end = wantedEnd;
        while (true) {
            NavigableMap<Integer, Reject> bad = refusedByLading(end);
            long room = means.rejects().room() - bad.size();
            if (room < 0) {
                end = bad.lastKey();
                if (end == next) {
                    throw new BadEventException(requireNonNull(bad.get(end)));
                }
                continue;
            }
            long started = System.nanoTime();
            session.execute("START TRANSACTION");
            tablesUpTo(end).forEach(fit -> means.rowsCheck().requireIntact(session, fit));
            EventTransaction piece = new EventTransaction(batch, held, done, next, end, fit -> applier(session, fit));
            piece.apply(room);
            if (piece.refused().isEmpty() || piece.standsWithoutRefused()) {
                means.stride().took(end - next, Duration.ofNanos(System.nanoTime() - started));
                piece.written().forEach(fit -> fit.requireSameDefinition(session));
                bad.putAll(piece.refused());
                commit(session, end, piece.counts(), piece.removed(), bad);
                return;
            }
            session.execute("ROLLBACK");
            int first = piece.refused().firstKey();
            means.stride().stumbledAfter(first - next);
            if (end > next + 1) {
                end = Math.max(next + 1, first);
            } else if (room == 0) {
                throw new BadEventException(requireNonNull(piece.refused().get(first)));
            } else {
                session.execute("START TRANSACTION");
                commit(session, end, Counts.ZERO, 0, piece.refused());
                return;
            }
        }
    }

    private NavigableMap<Integer, Reject> refusedByLading(int end) {
        NavigableMap<Integer, Reject> bad = new TreeMap<>();
        for (int index = next; index < end && bad.size() <= means.rejects().room(); index++) {
            EventBatch.Entry entry = batch.entries.get(index);
            if (entry.reject() != null && held.contains(entry.claim())) {
                bad.put(index, entry.reject());
            }
        }
        return bad;
    }

    private ChunkApplier applier(Session session, TableBinding fit) {
        return appliers.computeIfAbsent(fit, first -> new ChunkApplier(session, fit.destinationIn(batch), file -> ""));
    }

    private Set<TableBinding> tablesUpTo(int end) {
        Set<TableBinding> tables = new HashSet<>();
        TableBinding previous = null;
        for (EventBatch.Entry entry : batch.entries.subList(next, end)) {
            if (entry.fit() != previous && entry.fit() != null && held.contains(entry.claim())) {
                previous = entry.fit();
                tables.add(previous);
            }
        }
        return tables;
    }

    private Map<PartitionLease, StreamOffset> bookmarksAt(int end, Session session, Set<Integer> bad) {
        PositionUpdate update = new PositionUpdate(batch);
        for (int index = next; index < end; index++) {
            EventBatch.Entry entry = batch.entries.get(index);
            if (held.contains(entry.claim())) {
                update.add(entry, !bad.isEmpty() && bad.contains(index));
            }
        }
        return update.bookmarks(session, means.rowsCheck());
    }

    private void commit(Session session, int end, Counts counts, long removed, Map<Integer, Reject> bad) {
        Map<PartitionLease, StreamOffset> bookmarks = bookmarksAt(end, session, bad.keySet());
        List<RejectSink.Refused> refused = bad.entrySet().stream()
                .map(one ->
                        new RejectSink.Refused(batch.entries.get(one.getKey()).origin(), one.getValue()))
                .toList();
        means.rejects().keep(refused);
        means.books().commit(session, bookmarks, counts.plus(Counts.ofRejected(refused.size())), removed, () -> {
            next = end;
            means.rejects().committed(refused);
        });
    }
}
