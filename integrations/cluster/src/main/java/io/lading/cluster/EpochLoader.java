package io.lading.cluster;

import io.lading.Bill;
import io.lading.Lading;
import io.lading.LadingException;
import io.lading.LoadJob;
import io.lading.Message;
import io.lading.Option;
import io.lading.Options;
import io.lading.ProgressListener;
import io.lading.WrongCallException;
import io.lading.internal.job.Job;
import io.lading.internal.load.resume.SkipRule;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Loads each epoch (micro-batch) of one streaming query exactly once. An epoch's load id is made of the query's id and
 * the epoch's number, by which the ledger knows a replay. One thread uses it at a time.
 */
public final class EpochLoader {
    /** What messages say about the engine that runs the query. */
    public interface Engine {
        /** Such as "Spark". */
        String name();

        /** What the user does to have this epoch and the later ones replayed, as an order such as "delete ...". */
        String howToReplayFrom(long epoch);
    }

    private final Lading lading;
    private final LoadJob job;
    private final Job resolved;
    private final Engine engine;
    private final boolean allowsLoss;
    private final boolean replacesTable;
    private final boolean keepsLedger;
    private @Nullable EpochCheck check;

    /**
     * Connects, to see whether the account can keep a ledger.
     *
     * @param job names no files. It may allow {@code lost-records}, so that the query continues where its checkpoint
     *     and the ledger disagree.
     * @throws LadingException if the job does not suit a stream, or a replayed epoch could be added twice
     */
    public EpochLoader(Lading lading, LoadJob job, Engine engine) {
        this.lading = lading;
        this.engine = engine;
        Options options = job.options();
        for (Option option : List.of(Option.LOAD_ID, Option.AGAIN, Option.REPEAT)) {
            if (options.has(option)) {
                throw new WrongCallException(
                        Message.of("A stream takes no ", option, ": each epoch is loaded once, under its own name."));
            }
        }
        for (Option option : List.of(Option.BEFORE, Option.AFTER)) {
            if (options.has(option)) {
                throw new WrongCallException(Message.of(
                        "A stream takes no ",
                        option,
                        ", which would run for each epoch. Run the SQL outside the query."));
            }
        }
        // That risk is the stream's, and a load does not know it.
        List<String> risks = new ArrayList<>(options.names(Option.ALLOW));
        allowsLoss = risks.removeIf(EpochCheck.RISK::equalsIgnoreCase);
        this.job = LoadJob.of(lading.resolveTable(
                risks.isEmpty()
                        ? options.without(Option.ALLOW)
                        : options.with(Option.ALLOW, risks.toArray(String[]::new))));
        resolved = ClusterLoad.resolve(lading, this.job);
        replacesTable = resolved.writing().mode().removesOtherRows();
        keepsLedger = ClusterLoad.requireLedgerIfRowsCanDouble(
                resolved, Message.of("an epoch that ", engine.name(), " replays could be added twice"));
    }

    /** The name of an epoch's folder within the job's rejects folder, which suits its other files too. */
    public static String fileName(String query, long epoch) {
        return query + "-" + epoch;
    }

    /**
     * Loads an epoch, unless it is in the table already.
     *
     * @param query the id that the query keeps across restarts
     * @param report hears the bill if a load ran, and may throw its own exception for a failed one
     * @throws LadingException if the load failed, or the checkpoint and the ledger disagree
     */
    public void load(String query, long epoch, ClusterSource source, Consumer<Bill> report) {
        if (replacesTable || !keepsLedger) {
            run(query, epoch, source, report);
            return;
        }
        if (check == null) {
            check = new EpochCheck(resolved, query, epoch, engine, allowsLoss, lading.unwrap(ProgressListener.class));
        }
        check.run(epoch, () -> run(query, epoch, source, report), source::count);
    }

    private Bill run(String query, long epoch, ClusterSource source, Consumer<Bill> report) {
        Bill bill = ClusterLoad.run(lading, jobOf(query, epoch), source, SkipRule.IF_LOAD_ID_IS_KNOWN);
        report.accept(bill);
        LadingException failure = bill.failure();
        if (failure != null) {
            throw failure;
        }
        return bill;
    }

    private LoadJob jobOf(String query, long epoch) {
        Options options = job.options().with(Option.LOAD_ID, EpochCheck.loadId(query, epoch));
        if (replacesTable) {
            // Such an epoch is the whole table, so it is right whatever came before it, a replay included.
            options = options.with(Option.AGAIN);
        }
        if (options.has(Option.REJECTS)) {
            options = options.with(
                    Option.REJECTS, options.value(Option.REJECTS).orElseThrow() + "/" + fileName(query, epoch));
        }
        return LoadJob.of(options);
    }
}
