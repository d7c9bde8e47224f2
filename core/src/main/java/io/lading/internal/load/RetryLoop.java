package io.lading.internal.load;

import io.lading.LadingException;
import io.lading.Message;
import io.lading.StoppedException;
import io.lading.internal.job.ReplanException;
import io.lading.internal.job.ReplanReason;
import io.lading.internal.job.RetryPolicy;
import io.lading.internal.job.WorkerPool;
import io.lading.internal.load.context.LoadContext;
import io.lading.internal.load.context.ReplanHistory;
import io.lading.internal.load.context.TargetConnection;
import io.lading.internal.load.plan.TableState;
import io.lading.internal.server.ServerException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Runs attempts at a load, each on a new connection that holds the table's lock, until one is done. It tries again at
 * once after a {@link ReplanException}, and after a pause if the connection was lost or a lock was not granted.
 */
final class RetryLoop {
    private static final int MAX_REPLANS = 10;

    private final LoadContext context;
    private final Supplier<TableState> state;
    private final Consumer<ReplanReason> beforeReplan;
    private final RetryPolicy outage = RetryPolicy.forOutage();
    private boolean hasLoggedIn;
    private boolean hasAskedForLock;
    private int replans;
    private long rowsAtFailure;

    /** @param state tells what the attempts have done so far */
    RetryLoop(LoadContext context, Supplier<TableState> state, Consumer<ReplanReason> beforeReplan) {
        this.context = context;
        this.state = state;
        this.beforeReplan = beforeReplan;
    }

    void untilDone(BiConsumer<TargetConnection, ReplanHistory> attempt) {
        ReplanHistory history = ReplanHistory.NONE;
        while (true) {
            try (TargetConnection target = connect()) {
                boolean isRetry = hasAskedForLock;
                hasAskedForLock = true;
                target.lockTable(context, isRetry);
                attempt.accept(target, history);
                return;
            } catch (ReplanException e) {
                beforeReplan.accept(e.reason());
                history = history.plus(e.reason());
                if (++replans > MAX_REPLANS) {
                    throw new StoppedException("Table " + context.table() + " keeps changing under the load.", null);
                }
            } catch (ServerException e) {
                if (e.isStall()) {
                    outage.noteStall();
                }
                boolean canFindOut = state.get().kind() != TableState.Kind.UNRECORDED;
                pauseOrThrow(e.explained(), (e.isConnectionLost() || e.isLockConflict()) && canFindOut);
            }
        }
    }

    private TargetConnection connect() {
        while (true) {
            try {
                TargetConnection target = TargetConnection.open(context);
                hasLoggedIn = true;
                return target;
            } catch (ServerException e) {
                hasLoggedIn = true;
                pauseOrThrow(e.explained(), e.isConnectionLost());
            } catch (LadingException e) {
                // A server that has never let the load in may be a wrong address, so it is not waited for.
                pauseOrThrow(e, hasLoggedIn && e.kind() == LadingException.Kind.INTERRUPTED);
            }
        }
    }

    private void pauseOrThrow(LadingException failure, boolean mayRetry) {
        WorkerPool.requireRunning();
        if (!mayRetry) {
            throw failure;
        }
        replans = 0;
        long rows = state.get().rowsCommitted();
        if (outage.failures() == 0 || rows > rowsAtFailure) {
            outage.noteProgress();
            rowsAtFailure = rows;
            context.listener().say(Message.of(failure.message(), " Trying again."));
        }
        if (!outage.pauseBeforeRetry()) {
            throw failure;
        }
    }
}
