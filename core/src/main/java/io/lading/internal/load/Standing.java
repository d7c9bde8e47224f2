package io.lading.internal.load;

import io.lading.Bill;
import io.lading.Counts;
import io.lading.LadingException;
import io.lading.Profile;
import io.lading.Verification;
import io.lading.internal.job.AftermathException;
import io.lading.internal.load.plan.Plan;
import io.lading.internal.load.prepare.Run;
import io.lading.internal.rejects.RejectLog;
import io.lading.internal.rejects.TooManyRejects;
import io.lading.internal.row.MappedInput;
import io.lading.internal.server.ServerUptime;
import io.lading.internal.server.Session;
import io.lading.internal.write.sql.TransportLog;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where a load stands, as its bill will say it. Attempts bring it up to date. */
final class Standing {
    private final Run run;
    private final long startNanos = System.nanoTime();
    private final Set<String> notes = new LinkedHashSet<>();
    private final Rejections rejections;
    private final TransportLog sendLog = new TransportLog();
    private Bill.Status status = Bill.Status.DONE;
    private Aftermath.State state = Aftermath.State.CLEAN;
    private @Nullable Plan plan;
    private @Nullable MappedInput input;
    private Counts counts = Counts.ZERO;
    private long removed;
    private long rowsReached;
    private @Nullable String loadId;
    private @Nullable Berth berth;
    private @Nullable ServerUptime uptimeAtStart;
    private List<String> closingNotes = List.of();
    private @Nullable Verification verification;
    private @Nullable Profile profile;

    Standing(Run run) {
        this.run = run;
        rejections = new Rejections(run.job().writing());
    }

    /** @param loadIsLost whether the ledger has no record of the load that this run worked on */
    void startAttempt(boolean loadIsLost) {
        // Only the ledger says what a server has kept, and the attempt is about to ask it.
        if (state == Aftermath.State.FINISHED || loadIsLost) {
            holds(Counts.ZERO, 0);
        }
        if (state == Aftermath.State.FINISHED) {
            state = Aftermath.State.CLEAN;
        }
        RejectLog log = rejections.log();
        if (loadIsLost && log != null) {
            log.discard();
        }
        notes.clear();
        notes.addAll(run.notes());
        berth = null;
        rejections.forgetLog();
    }

    void planned(Plan chosen, MappedInput planned) {
        plan = chosen;
        input = planned;
    }

    void is(Aftermath.State now) {
        state = now;
    }

    /** Whether a lost connection leaves a state that can be found out. */
    boolean canRetry() {
        return state != Aftermath.State.UNRECORDED;
    }

    boolean isFinished() {
        return state == Aftermath.State.FINISHED;
    }

    void note(String sentence) {
        notes.add(sentence);
    }

    /** @param uptime null where a ledger can say what the server has kept */
    void began(String id, Berth chosen, @Nullable ServerUptime uptime) {
        uptimeAtStart = uptime;
        loadId = id;
        berth = chosen;
    }

    /** Whether a session is on the server that took the load, and that has not restarted since. */
    boolean isStillOnItsServer(Session session) {
        return uptimeAtStart != null && uptimeAtStart.continuesOn(session);
    }

    /** For a load that a killed process had all but finished. */
    void adopted(String id) {
        loadId = id;
    }

    /** The load that this run has worked on, if any. */
    @Nullable
    String loadId() {
        return loadId;
    }

    TransportLog sendLog() {
        return sendLog;
    }

    Rejections rejections() {
        return rejections;
    }

    /** What shows in the table. */
    void holds(Counts shown, long removedRows) {
        counts = shown;
        removed = removedRows;
    }

    /** How many rows are committed, shown or not, by which retries can tell that they get somewhere. */
    void reached(long rows) {
        rowsReached = rows;
    }

    long rowsReached() {
        return rowsReached;
    }

    void alreadyLoaded(String sentence) {
        status = Bill.Status.ALREADY_LOADED;
        notes.add(sentence);
    }

    /** What the bill says once the load is finished, whichever attempt sees that it is. */
    void closesWith(List<String> sentences, @Nullable Profile gathered) {
        closingNotes = sentences;
        profile = gathered;
    }

    void verified(Verification result) {
        verification = result;
    }

    /** That of the attempt at hand, once it has one. */
    @Nullable
    Berth berth() {
        return berth;
    }

    /** Counts the rejects that ended the load, and words the refusal. */
    LadingException refusal(TooManyRejects tooMany) {
        boolean nothingShows = counts.read() == 0;
        counts = new Counts(counts.inserted(), counts.updated(), counts.deleted(), counts.skipped(), tooMany.count());
        if (state == Aftermath.State.TORN) {
            // The load stopped at the very row, and recorded those before it.
            state = Aftermath.State.CLEAN;
        }
        return rejections.overBudget(tooMany, nothingShows, input);
    }

    Bill bill(@Nullable LadingException failure) {
        if (isFinished()) {
            notes.addAll(closingNotes);
        }
        boolean tellsAll =
                failure != null && (failure instanceof AftermathException || (plan == null && counts.read() == 0));
        Aftermath aftermath =
                new Aftermath(run.table(), state, counts.read() - counts.rejected(), removed, rowsReached);
        return new Bill(
                failure == null ? status : Bill.Status.FAILED,
                run.job().target().name(),
                run.table(),
                run.job().label(),
                counts,
                removed,
                Duration.ofNanos(System.nanoTime() - startNanos),
                plan == null ? "" : plan.summary(sendLog),
                List.copyOf(notes),
                rejections.first(),
                rejections.folder(),
                verification,
                failure == null || tellsAll ? failure : aftermath.addedTo(failure),
                isFinished() ? profile : null);
    }
}
