package io.lading.internal.stream;

import static java.util.Objects.requireNonNull;

import io.lading.Counts;
import io.lading.LadingException;
import io.lading.ProgressListener;
import io.lading.Reject;
import io.lading.internal.change.Event;
import io.lading.internal.job.Workers;
import io.lading.internal.ledger.Bookmark;
import io.lading.internal.ledger.Bookmarks;
import io.lading.internal.ledger.Ledger;
import io.lading.internal.row.Meter;
import io.lading.internal.server.ServerException;
import io.lading.internal.write.Pace;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;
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
 */
public final class StreamWriter implements AutoCloseable {
    /** For the batch that fills and the one that is written together. */
    private static final long USUAL_MEMORY_BYTES = 384L << 20;

    private static final long MOST_MEMORY_BYTES = 8L << 30;

    private static final double MOST_HEAP_SHARE = 0.55;
    private static final Duration GRACE = Duration.ofSeconds(4);

    private final StreamJob job;
    private final ProgressListener listener;
    private final Link desk;
    private final Map<String, Claim> claims = new ConcurrentHashMap<>();
    private final Set<String> notes = new CopyOnWriteArraySet<>();
    private final Conveyor conveyor;
    private final Intake intake;
    private final Passage.Means means;
    private final Thread thread = new Thread(this::write, "lading-stream");
    private volatile boolean closed;

    private StreamWriter(StreamJob job, RejectSink rejects, ProgressListener listener, Link desk, boolean hasLedger) {
        this.job = job;
        this.listener = listener;
        this.desk = desk;
        long memory = job.tuning().memoryBytes() > 0 ? job.tuning().memoryBytes() : USUAL_MEMORY_BYTES;
        long heapShare = (long) (MOST_HEAP_SHARE * (double) Runtime.getRuntime().maxMemory());
        conveyor = new Conveyor(Math.min(MOST_MEMORY_BYTES, Math.min(memory, heapShare)));
        intake = new Intake(
                new Tables(job, desk, conveyor::drain, this::note), conveyor, this::claimOf, job.maxRejects());
        means = new Passage.Means(
                new Link(job.target()),
                new Books(job.name(), hasLedger),
                new Pace(job.tuning(), listener),
                new Stride(),
                new Rejects(job.maxRejects(), rejects),
                new Meter(listener));
    }

    /** Logs in, and creates the ledger if need be. */
    public static StreamWriter open(StreamJob job, RejectSink rejects, ProgressListener listener) {
        Link desk = new Link(job.target());
        boolean hasLedger = desk.retryingOnce(() -> {
            Ledger ledger = Ledger.open(desk.session(), desk.grants(), "");
            ledger.create();
            return ledger.isAvailable();
        });
        StreamWriter writer = new StreamWriter(job, rejects, listener, desk, hasLedger);
        try {
            // An account that is allowed one connection only would otherwise look like an outage.
            writer.means.link().retryingOnce(writer.means.link()::session);
        } catch (LadingException e) {
            writer.close();
            throw e;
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
    public Map<String, Position> claim(Collection<String> partitions) {
        release(partitions);
        for (String partition : partitions) {
            Bookmark bookmark = isExactlyOnce()
                    ? desk.retryingOnce(() -> new Bookmarks(desk.session(), job.name()).takeOver(partition))
                    : Bookmark.start(partition);
            claims.put(partition, new Claim(bookmark));
        }
        Map<String, Position> positions = committed();
        positions.keySet().retainAll(Set.copyOf(partitions));
        return positions;
    }

    /** The tables that held rows when a claimed partition last wrote to them. */
    public List<String> tables(String partition) {
        return claimOf(partition).stored.filled();
    }

    /** What has become of the tables of a partition that was just claimed. */
    public Losses losses(String partition) {
        return desk.retryingOnce(() -> inventory().losses(claimOf(partition).stored));
    }

    /** Erases the position of every partition, claimed or not, whose {@link #losses} are all. */
    public void forgetLost() {
        desk.retryingOnce(() -> {
            inventory().forgetLost();
            return true;
        });
    }

    private Inventory inventory() {
        return new Inventory(new Bookmarks(desk.session(), job.name()), desk.catalog(), job.mode());
    }

    /**
     * How far past its position a partition that was just claimed is partly in. Those rows are passed over, so a
     * reader whose events can change must check that they are the same up to there, or else {@link #distrustAhead}.
     */
    public List<Position> ahead(String partition) {
        return claimOf(partition).stored.ahead().stream()
                .map(range -> new Position(range.untilOffset(), range.mark()))
                .toList();
    }

    /** Has every event from the position on applied. Rows go ahead only where applying them again leaves no trace. */
    public void distrustAhead(String partition) {
        Claim claim = claimOf(partition);
        claim.stored = claim.stored.withNothingAhead();
    }

    private Claim claimOf(String partition) {
        return requireNonNull(claims.get(partition), "The partition is not claimed.");
    }

    /** Gives partitions up, and drops those of their events that have not committed. Any thread may call it. */
    public void release(Collection<String> partitions) {
        for (String partition : partitions) {
            Claim claim = claims.get(partition);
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
                new Bookmarks(desk.session(), job.name()).forget(partition);
                return true;
            });
        }
    }

    /** As {@link #forget}, for every partition that the stream has ever had. */
    public void forgetAll() {
        release(claims.keySet());
        if (isExactlyOnce()) {
            desk.retryingOnce(() -> {
                new Bookmarks(desk.session(), job.name()).forgetAll();
                return true;
            });
        }
    }

    /** Every partition that the ledger knows of this stream, claimed or not. */
    public List<String> storedPartitions() {
        if (!isExactlyOnce()) {
            return List.of();
        }
        return desk.retryingOnce(() -> new Bookmarks(desk.session(), job.name()).all()).stream()
                .map(Bookmark::partition)
                .toList();
    }

    /** Releases a partition and changes what is stored of it, which the next claim then finds. */
    public void amend(String partition, UnaryOperator<Bookmark> change) {
        release(List.of(partition));
        if (isExactlyOnce()) {
            desk.retryingOnce(() -> {
                new Bookmarks(desk.session(), job.name()).amend(partition, change);
                return true;
            });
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
    public void add(List<Event> events, boolean backlog) {
        conveyor.requireRunning();
        intake.add(events, backlog);
    }

    /** Returns once every event that was added has committed. */
    public void flush() {
        conveyor.drain();
    }

    /** The position of each claimed partition that has one. */
    public Map<String, Position> committed() {
        Map<String, Position> positions = new HashMap<>();
        claims.forEach((partition, claim) -> {
            Bookmark stored = claim.stored;
            if (stored.offset() >= 0 && claim.isHeld()) {
                positions.put(partition, new Position(stored.offset(), stored.mark()));
            }
        });
        return positions;
    }

    /** The claimed partitions that another writer has taken over. Their events are dropped. */
    public Set<String> fenced() {
        return claims.values().stream()
                .filter(claim -> claim.fenced && !claim.given)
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
        return means.books().removed();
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
                persist(new Passage(job, conveyor.take(), means));
            }
        } catch (InterruptedException e) {
            conveyor.fail(Workers.stopped(e));
        } catch (RuntimeException e) {
            conveyor.fail(e);
        } catch (Error e) {
            conveyor.fail(new IllegalStateException("The stream's writer failed: " + e, e));
        } finally {
            means.link().close();
        }
    }

    private void persist(Passage passage) {
        for (int failures = 0; ; failures++) {
            Counts before = counts();
            try {
                means.link().session();
                conveyor.report(null);
                passage.goOn();
                return;
            } catch (ServerException | LadingException e) {
                LadingException failure =
                        e instanceof ServerException server ? server.explained() : (LadingException) e;
                if (closed || failure.kind() != LadingException.Kind.INTERRUPTED) {
                    throw failure;
                }
                means.link().close();
                conveyor.report(failure);
                failures = counts().equals(before) ? failures : 0;
                if (failures == 0) {
                    listener.say(failure.getMessage() + " Trying again, for as long as it takes.");
                }
            }
            Workers.backOff(failures + 1);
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
