package io.lading.internal.load;

import io.lading.Counts;
import io.lading.LadingException;
import io.lading.StoppedException;
import io.lading.internal.job.ReplanException;
import io.lading.internal.job.ReplanReason;
import io.lading.internal.job.WorkerPool;
import io.lading.internal.job.WriteSettings;
import io.lading.internal.ledger.LoadRecord;
import io.lading.internal.load.prepare.Run;
import io.lading.internal.load.prepare.Site;
import io.lading.internal.load.resume.Resumption;
import io.lading.internal.load.resume.Tidying;
import io.lading.internal.rejects.RejectsFolder;
import io.lading.internal.rejects.TooManyRejects;
import io.lading.internal.server.ServerException;
import java.time.Duration;

/** A load from start to bill: attempts it until it is done, refused, or has met too many failures in a row. */
final class Voyage {
    /** An outage is waited out for this long, and for this many tries, before the user is told to run the load again. */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** The server ends a stalled connection, and frees its locks, only once that has been idle for two minutes. */
    private static final Duration PATIENCE_AFTER_STALL = Duration.ofMinutes(3);

    private static final int LEAST_TRIES = 3;
    private static final int MOST_FRESH_STARTS = 10;

    private final Run run;
    private final Standing standing;
    private boolean hasLoggedIn;
    private boolean hasAskedForTurn;
    private Duration patience = PATIENCE;
    private int freshStarts;
    private int failures;
    private long firstFailureNanos;
    private long rowsAtFailure;

    Voyage(Run run, Standing standing) {
        this.run = run;
        this.standing = standing;
    }

    void sail() {
        WriteSettings writing = run.job().writing();
        Removal.requireWholeInput(run);
        if (writing.rejectsFolder() != null) {
            new RejectsFolder(writing.rejectsFolder()).requireSuitable(run.files());
        }
        while (!tryOnce()) {
            if (freshStarts > MOST_FRESH_STARTS) {
                throw new StoppedException("Table " + run.table() + " keeps changing under the load.", null);
            }
        }
    }

    private boolean tryOnce() {
        Site site;
        try {
            site = Site.open(run);
        } catch (ServerException e) {
            hasLoggedIn = true;
            return pauseOrGiveUp(e.explained(), e.isConnectionLost());
        } catch (LadingException e) {
            // A server that has never let the load in may be a wrong address, so it is not waited for.
            return pauseOrGiveUp(e, hasLoggedIn && e.kind() == LadingException.Kind.INTERRUPTED);
        }
        try (site) {
            boolean isRetry = hasAskedForTurn;
            hasLoggedIn = true;
            hasAskedForTurn = true;
            site.awaitTurn(run, isRetry);
            attempt(site);
            return true;
        } catch (ReplanException signal) {
            if (signal.reason() == ReplanReason.NEEDS_FULL_SCAN) {
                run.surveyAll();
            }
            run.setbacks().add(signal.reason());
            if (signal.reason() == ReplanReason.SOURCE_CHANGED) {
                run.listener()
                        .say(
                                "The cluster lost rows, and they came out otherwise when it made them again. Starting over.");
                run.dropManifest();
            }
        } catch (Resumption.StartOver e) {
            standing.holds(Counts.ZERO, 0);
            standing.reached(0);
        } catch (ServerException e) {
            patience = e.isStall() ? PATIENCE_AFTER_STALL : patience;
            return pauseOrGiveUp(e.explained(), (e.isConnectionLost() || e.isLockConflict()) && standing.canRetry());
        }
        freshStarts++;
        return false;
    }

    private void attempt(Site site) {
        try {
            new Attempt(run, site, standing).run();
        } catch (TooManyRejects e) {
            abort(site);
            throw standing.refusal(e);
        } catch (LadingException | ServerException e) {
            LadingException failure = e instanceof ServerException server ? server.explained() : (LadingException) e;
            if (failure.kind() != LadingException.Kind.INTERRUPTED && !standing.isFinished()) {
                abort(site);
            }
            throw e;
        }
        new Tidying(site).sweep();
        requireRecordedAsDone(site);
        if (run.job().writing().verify()) {
            standing.verified(
                    new Verifier(run, site).afterLoad(standing.rejections().log()));
        }
    }

    /** The last word is the server's: one that has crashed or failed over meanwhile may have lost the last commits. */
    private void requireRecordedAsDone(Site site) {
        String id = standing.loadId();
        if (id != null && standing.isFinished() && site.ledger().isAvailable()) {
            LoadRecord own = site.ledger().find(id);
            if (own == null || own.state() != LoadRecord.State.DONE) {
                throw ReplanReason.TABLE_CHANGED.exception();
            }
        }
    }

    private void abort(Site site) {
        try {
            Berth berth = standing.berth();
            if (berth != null) {
                berth.abort();
            } else if (standing.loadId() != null) {
                // An earlier attempt of this run may have left a work table.
                new Tidying(site).forgetWorkIfOf(standing.loadId());
            }
        } catch (ServerException | LadingException e) {
            // The refusal is the news. The next load into the table clears what is left.
        }
    }

    private boolean pauseOrGiveUp(LadingException failure, boolean mayRetry) {
        WorkerPool.requireRunning();
        if (failures == 0 || standing.rowsReached() > rowsAtFailure) {
            failures = 0;
            firstFailureNanos = System.nanoTime();
            rowsAtFailure = standing.rowsReached();
        }
        failures++;
        freshStarts = 0;
        if (!mayRetry || (failures >= LEAST_TRIES && System.nanoTime() - firstFailureNanos > patience.toNanos())) {
            throw failure;
        }
        if (failures == 1) {
            run.listener().say(failure.getMessage() + " Trying again.");
        }
        WorkerPool.backOff(failures);
        return false;
    }
}
