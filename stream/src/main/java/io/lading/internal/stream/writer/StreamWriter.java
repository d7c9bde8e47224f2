package io.lading.internal.stream.writer;

import static java.util.Objects.requireNonNull;

import io.lading.Counts;
import io.lading.LadingException;
import io.lading.Mode;
import io.lading.ProgressListener;
import io.lading.RefusedException;
import io.lading.Reject;
import io.lading.StoppedException;
import io.lading.internal.job.WorkerPool;
import io.lading.internal.ledger.Ledger;
import io.lading.internal.row.StepProgress;
import io.lading.internal.server.ServerException;
import io.lading.internal.stream.offset.StreamOffset;
import io.lading.internal.stream.offset.StreamOffsetStore;
import io.lading.internal.stream.offset.WrittenTable;
import io.lading.internal.write.Throttle;
import io.lading.stream.BadEventException;
import io.lading.stream.RejectSink;
import io.lading.stream.StreamPosition;
import io.lading.stream.spi.ChangeEvent;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Applies events to their tables, on a thread of its own, exactly once wherever the account can keep a ledger. One
 * thread claims, adds and flushes; any may read the figures.
 *
 * <p>An outage is waited out for ever. Meanwhile a call that would have to wait throws an {@code INTERRUPTED}
 * {@link LadingException}, and can be repeated as it was. Any other failure, such as a {@link BadEventException}, ends
 * the stream, and is thrown by every later {@link #add} and {@link #flush}.
 *
 * <p>A crash or a failover can undo commits. The reader must therefore watch {@link #rewound}, also while it has no
 * events, and {@link #confirm} before it reports success.
 */
public final class StreamWriter implements AutoCloseable {
    private static final Duration GRACE = Duration.ofSeconds(4);

    private final StreamJob job;
    private final ProgressListener listener;
    private final ReconnectingSession desk;
    private final Map<String, PartitionLease> claims = new ConcurrentHashMap<>();
    private final Set<String> notes = new CopyOnWriteArraySet<>();
    private final BatchQueue conveyor;
    private final TableBindings tables;
    private final BatchBuilder intake;
    private final BatchWriter.Means means;
    private final Thread thread = new Thread(this::write, "lading-stream");
    private volatile boolean closed;
    private volatile boolean readerCanRewind;

    private StreamWriter(
            StreamJob job, RejectSink rejects, ProgressListener listener, ReconnectingSession desk, boolean hasLedger) {
        this.job = job;
        this.listener = listener;
        this.desk = desk;
        conveyor = new BatchQueue(StreamMemory.batchBytes(job.tuning()));
        tables = new TableBindings(job, desk, conveyor::drain, this::note);
        intake = new BatchBuilder(
                tables,
                new BulkRemovalCheck(job, desk, conveyor::drain, this::note),
                new UnroutedTombstoneCheck(job, desk, conveyor::drain, this::bookmarks, this::note),
                conveyor,
                this::claimOf,
                job.maxRejects(),
                hasLedger || job.allows(StreamRisk.AT_LEAST_ONCE));
        ReconnectingSession link = new ReconnectingSession(job.target());
        OffsetCommitter books = new OffsetCommitter(job, hasLedger, claims.values(), this::note);
        means = new BatchWriter.Means(
                link,
                books,
                new LostRowsCheck(job, books, link),
                new Throttle(job.tuning(), listener),
                new TransactionSize(),
                new Rejects(job.maxRejects(), rejects, () -> books.counts().rejected()),
                new StepProgress(listener));
    }

    /** Logs in, and creates the ledger if need be. */
    public static StreamWriter open(StreamJob job, RejectSink rejects, ProgressListener listener) {
        ReconnectingSession desk = new ReconnectingSession(job.target());
        boolean hasLedger = desk.retryingOnce(() -> {
            Ledger ledger = Ledger.open(desk.session(), desk.grants(), "");
            ledger.create();
            return ledger.isAvailable();
        });
        if (!hasLedger && job.mode() == Mode.APPEND && !job.allows(StreamRisk.AT_LEAST_ONCE)) {
            desk.close();
            throw BatchBuilder.atLeastOnceRefusal("Each event adds a row");
        }
        StreamWriter writer = new StreamWriter(job, rejects, listener, desk, hasLedger);
        try {
            // An account that is allowed one connection only would otherwise look like an outage.
            writer.means.link().retryingOnce(writer.means.link()::session);
        } catch (LadingException e) {
            // A failure with no error number is not the server's refusal but an outage, which the writer waits out.
            if (!(e.getCause() instanceof SQLException cause && cause.getErrorCode() <= 0)) {
                writer.close();
                throw e;
            }
        }
        if (!hasLedger) {
            writer.note("The account cannot keep a ledger, so events are applied at least once: after a stop or a lost"
                    + " connection, some may be applied again. Grant it SELECT, INSERT, UPDATE, DELETE and CREATE on "
                    + Ledger.TABLE + " for exactly once.");
        }
        writer.thread.setDaemon(true);
        writer.thread.start();
        return writer;
    }

    /**
     * Takes partitions over, fencing whoever had them, this writer included. Their events must then come from the
     * stored positions on; earlier ones are dropped.
     *
     * @return the stored position of each that has one
     */
    public Map<String, StreamPosition> claim(Collection<String> partitions) {
        release(partitions);
        partitions.forEach(partition -> claim(partition, same -> same));
        Map<String, StreamPosition> positions = committed();
        positions.keySet().retainAll(Set.copyOf(partitions));
        return positions;
    }

    /** The same for one partition, whose bookmark is changed in the same transaction. It returns that bookmark. */
    public StreamOffset claim(String partition, UnaryOperator<StreamOffset> change) {
        PartitionLease previous = claims.get(partition);
        if (previous != null && previous.rewound) {
            // Its tables may be gone or altered.
            conveyor.drain();
            tables.forget();
        }
        boolean wasCurrent = previous != null && (previous.rewound || previous.isHeld());
        if (previous != null && wasCurrent) {
            // Unlike a release, this lets a call that is repeated after an outage see that the claim was current.
            previous.rewound = true;
        }
        StreamOffset bookmark = isExactlyOnce()
                ? desk.retryingOnce(() -> ledger().amend(partition, found -> change.apply(found.takenOver())))
                : change.apply(previous != null && wasCurrent ? previous.stored : StreamOffset.start(partition));
        boolean goesOn = previous != null && means.books().isOwn(bookmark.commit());
        claims.put(
                partition,
                new PartitionLease(bookmark, previous != null && goesOn ? previous.inherited : bookmark.ahead()));
        if (previous != null && wasCurrent && !previous.stored.commit().equals(bookmark.commit())) {
            means.books().recount();
        }
        return bookmark;
    }

    private StreamOffsetStore ledger() {
        if (desk.takeReopened()) {
            // A replica that has taken over can lag behind even the ledger's creation.
            Ledger.open(desk.session(), desk.grants(), "").create();
        }
        return new StreamOffsetStore(desk.session(), job.name());
    }

    /** What has become of the tables of a partition that was just claimed. */
    public EmptiedTables losses(String partition) {
        return desk.retryingOnce(() -> inventory().losses(claimOf(partition).stored));
    }

    /** Those of its other tables that lack what it last wrote, as after a restore from a backup. */
    public List<String> tablesLackingRows(String partition) {
        return desk.retryingOnce(() -> {
            EmptiedTableCheck inventory = inventory();
            return claimOf(partition).stored.tables().stream()
                    .filter(table -> !inventory.isLost(table.name()) && inventory.lacksRows(table))
                    .map(WrittenTable::name)
                    .toList();
        });
    }

    /** Erases the position of each unclaimed partition that can start over to refill a lost table, or one of these. */
    public void forgetLost(Collection<String> alsoLost) {
        List<String> lost = desk.retryingOnce(() -> {
            EmptiedTableCheck inventory = inventory();
            alsoLost.forEach(inventory::takeAsLost);
            return bookmarks().stream()
                    .filter(bookmark ->
                            !claims.containsKey(bookmark.partition()) && inventory.shouldStartOver(bookmark))
                    .map(StreamOffset::partition)
                    .toList();
        });
        lost.forEach(this::forget);
    }

    private EmptiedTableCheck inventory() {
        return means.rowsCheck().inventory(desk.session(), desk.catalog());
    }

    /** What the ledger holds for this stream's partitions, claimed or not. */
    public List<StreamOffset> bookmarks() {
        return isExactlyOnce() ? desk.retryingOnce(() -> ledger().all()) : List.of();
    }

    /** The same for every stream into the database. */
    public List<StreamOffset> bookmarksOfAllStreams() {
        return isExactlyOnce() ? desk.retryingOnce(() -> ledger().ofAllStreams()) : List.of();
    }

    /**
     * How far past its position a partition that was just claimed is partly in. Those rows are passed over, so a
     * reader whose events can change must check that they are the same up to there, or else {@link #distrustAhead}.
     */
    public List<StreamPosition> ahead(String partition) {
        return claimOf(partition).stored.ahead().stream()
                .map(range -> new StreamPosition(range.untilOffset(), range.mark()))
                .toList();
    }

    /** Has every event from the position on applied. Rows go ahead only where applying them again leaves no trace. */
    public void distrustAhead(String partition) {
        PartitionLease claim = claimOf(partition);
        claim.stored = claim.stored.withNothingAhead();
    }

    /** Whether any of these tables has no unique index on the key, so that an insert may be added beside its equal. */
    public boolean mayHoldEqualRows(List<String> names) {
        return names.stream().anyMatch(tables::mayHoldEqualRows);
    }

    private PartitionLease claimOf(String partition) {
        return requireNonNull(claims.get(partition), "The partition is not claimed.");
    }

    /** Gives partitions up, and drops those of their events that have not committed. Any thread may call it. */
    public void release(Collection<String> partitions) {
        for (String partition : partitions) {
            PartitionLease claim = claims.get(partition);
            if (claim != null) {
                claim.given = true;
            }
        }
    }

    /** Releases a partition and erases its position, so that the next claim starts at its beginning. */
    public void forget(String partition) {
        release(List.of(partition));
        if (isExactlyOnce()) {
            desk.retryingOnce(() -> {
                ledger().forget(partition);
                return true;
            });
        }
    }

    /** Every partition that the ledger knows of this stream, claimed or not. */
    public List<String> storedPartitions() {
        return bookmarks().stream().map(StreamOffset::partition).toList();
    }

    /** Releases a partition and changes what is stored of it, which the next claim then finds. */
    public void amend(String partition, UnaryOperator<StreamOffset> change) {
        release(List.of(partition));
        if (isExactlyOnce()) {
            desk.retryingOnce(() -> ledger().amend(partition, change));
        }
    }

    /** Holds the batches under {@code bytes} from now on, where that is less than they would take. */
    public void limitMemory(long bytes) {
        conveyor.limit(bytes);
    }

    /**
     * Checks events of claimed partitions, and queues them. A new table's types come from the list that it is first
     * met in, so longer lists are better. An empty list only asks whether the stream has failed.
     *
     * @param backlog whether more events are known to be waiting, which are then worth waiting for
     */
    public void add(List<ChangeEvent> events, boolean backlog) {
        conveyor.requireRunning();
        intake.add(events, backlog);
    }

    /** Returns once every event that was added has committed. */
    public void flush() {
        conveyor.drain();
    }

    /** As {@link #flush}, and then checks that the ledger and the tables still hold it all. See {@link #rewound}. */
    public void confirm() {
        conveyor.confirm();
    }

    /** The same check for a writer that is closed. It makes one attempt, and none during an outage. */
    public void confirmAfterClose() {
        if (!thread.isAlive() && !conveyor.hasOutage()) {
            try (ReconnectingSession link = means.link()) {
                means.books().reconcile(link);
                means.rowsCheck().requireAllIntact();
            }
        }
    }

    /**
     * The claimed partitions whose events are dropped until they are claimed again, and come again from the stored
     * position: the server has lost commits of theirs, or a table was altered after their events were checked.
     */
    public Set<String> rewound() {
        return partitions(claim -> claim.rewound);
    }

    /** The number of this writer's last commit that is in; 0 if none is. It falls when the server loses commits. */
    public long lastCommit() {
        return means.books().latest().number();
    }

    /** From now on, an ALTER that could change the events on their way rewinds them. Otherwise it ends the stream. */
    public void rewindAfterAlter() {
        readerCanRewind = true;
    }

    /** From now on, a table must still have the row that was written last. Otherwise it must only not be emptied. */
    public void checkLastRows() {
        means.rowsCheck().lookAtRows();
    }

    /** The position of each claimed partition that has one. */
    public Map<String, StreamPosition> committed() {
        Map<String, StreamPosition> positions = new HashMap<>();
        claims.forEach((partition, claim) -> {
            StreamOffset stored = claim.stored;
            if (stored.offset() >= 0 && claim.isHeld()) {
                positions.put(partition, new StreamPosition(stored.offset(), stored.mark()));
            }
        });
        return positions;
    }

    /** The claimed partitions that another writer has taken over. Their events are dropped. */
    public Set<String> fenced() {
        return partitions(claim -> claim.fenced);
    }

    private Set<String> partitions(Predicate<PartitionLease> condition) {
        return claims.values().stream()
                .filter(claim -> condition.test(claim) && !claim.given)
                .map(claim -> claim.partition)
                .collect(Collectors.toSet());
    }

    public boolean isExactlyOnce() {
        return means.books().hasLedger();
    }

    /** What this writer has committed. Each change counts once, and so does an event that has none or is bad. */
    public Counts counts() {
        return means.books().counts();
    }

    /** The rows that truncates took out. */
    public long removed() {
        return means.books().latest().removed();
    }

    public List<Reject> firstRejects() {
        return means.rejects().first();
    }

    /** Sentences on what was created, altered, passed over or rounded. */
    public List<String> notes() {
        return Stream.concat(notes.stream(), intake.notes().stream()).toList();
    }

    private void note(String sentence) {
        if (notes.add(sentence)) {
            listener.say(sentence);
        }
    }

    private void write() {
        try {
            while (!closed) {
                persist(new BatchWriter(job, conveyor.take(), means));
            }
        } catch (InterruptedException e) {
            conveyor.fail(WorkerPool.stopped(e));
        } catch (RuntimeException e) {
            conveyor.fail(e);
        } catch (OutOfMemoryError e) {
            conveyor.fail(new StoppedException("Out of memory. Lower --memory, or give Java more with -Xmx.", e));
        } catch (Error e) {
            conveyor.fail(new IllegalStateException("The stream's writer failed: " + e, e));
        } finally {
            means.link().close();
        }
    }

    private void persist(BatchWriter passage) {
        RepeatedFailures repeats = new RepeatedFailures();
        for (int failures = 0; ; failures++) {
            Counts before = counts();
            boolean connected = false;
            try {
                means.link().session();
                connected = true;
                conveyor.report(null);
                passage.goOn();
                return;
            } catch (AlteredTableException e) {
                if (!readerCanRewind) {
                    throw new RefusedException(
                            e.getMessage() + " They are not in. Start the stream again, and send them again.");
                }
                note(e.getMessage() + " They are read and checked again.");
                means.link().close();
                passage.rewind();
            } catch (ServerException | LadingException e) {
                LadingException failure =
                        e instanceof ServerException server ? server.explained() : (LadingException) e;
                if (closed || failure.kind() != LadingException.Kind.INTERRUPTED) {
                    throw failure;
                }
                means.link().close();
                if (!counts().equals(before)) {
                    failures = 0;
                    repeats.reset();
                }
                repeats.count(failure, connected);
                conveyor.report(failure);
                if (failures == 0) {
                    listener.say(failure.getMessage() + " Trying again, for as long as it takes.");
                }
            }
            WorkerPool.backOff(failures + 1);
        }
    }

    /** Drops the events that have not committed. It waits a few seconds for a transaction under way. */
    @Override
    public void close() {
        closed = true;
        thread.interrupt();
        boolean told = Thread.interrupted();
        try {
            thread.join(GRACE.toMillis());
        } catch (InterruptedException e) {
            told = true;
        }
        means.link().close();
        means.pace().close();
        desk.close();
        if (told) {
            Thread.currentThread().interrupt();
        }
    }
}
