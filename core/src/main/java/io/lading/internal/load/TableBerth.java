package io.lading.internal.load;

import static io.lading.internal.server.Sql.quote;
import static java.util.Objects.requireNonNull;

import io.lading.LadingException;
import io.lading.Mode;
import io.lading.internal.job.AftermathException;
import io.lading.internal.job.Job;
import io.lading.internal.ledger.LoadRecord;
import io.lading.internal.load.plan.Plan;
import io.lading.internal.load.prepare.Cargo;
import io.lading.internal.load.prepare.Site;
import io.lading.internal.server.ServerException;
import io.lading.internal.server.Session;
import io.lading.internal.write.table.HelperIndex;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Rows go into the table itself: in one transaction, or chunk by chunk. */
final class TableBerth implements Berth {
    private final Job job;
    private final Site site;
    private final Session session;
    private final Cargo cargo;
    private final Plan plan;
    private final Removal removal;
    private final boolean oneTransaction;
    private boolean created;
    private boolean indexed;
    private @Nullable LoadRecord load;

    TableBerth(Job job, Site site, Cargo cargo, Plan plan, Removal removal) {
        this.job = job;
        this.site = site;
        this.cargo = cargo;
        this.plan = plan;
        this.removal = removal;
        session = site.session();
        oneTransaction = plan.strategy() == Plan.Strategy.ONE_TRANSACTION;
    }

    @Override
    public void prepare(@Nullable LoadRecord resumed, Function<List<String>, LoadRecord> recordFor) {
        if (cargo.isNew()) {
            session.execute(cargo.table().definition().sql());
            created = true;
        }
        if (plan.helperIndex()) {
            HelperIndex.add(session, tableName(), cargo.table(), cargo.rule().matchedColumns());
            indexed = true;
        }
        load = resumed != null ? resumed : recordFor.apply(List.of());
        site.ledger().begin(load);
        boolean begun = resumed != null && !site.ledger().progress(load.id()).isEmpty();
        if (oneTransaction) {
            session.execute("START TRANSACTION");
        }
        if (plan.removal() == Plan.Removal.ABSENT_KEYS_FIRST
                || (plan.removal() == Plan.Removal.EVERYTHING_FIRST && !begun)) {
            removal.execute(this::recordRemoved);
        }
    }

    private void recordRemoved(long rows) {
        load = load().withRemoved(load().removed() + rows);
        site.ledger().save(load);
    }

    @Override
    public String tableName() {
        return cargo.table().name();
    }

    @Override
    public void publish() {
        if (plan.removal() == Plan.Removal.ABSENT_KEYS_LAST) {
            removal.execute(this::recordRemoved);
        }
        if (!oneTransaction) {
            session.execute("START TRANSACTION");
        }
        if (load().route().mode() == Mode.APPEND) {
            site.ledger().appendedFiles(job).record(load(), cargo.input().files());
        }
        site.ledger().finish(load());
        site.lock().requireHeld();
        commit();
    }

    @Override
    public void leave() {
        dropHelperIndex();
    }

    private void commit() {
        try {
            session.execute("COMMIT");
        } catch (ServerException e) {
            if (site.ledger().isAvailable() || !e.isConnectionLost()) {
                throw e;
            }
            throw unknownOutcome(
                    "The answer to the COMMIT was lost",
                    tableName(),
                    load().route().mode() == Mode.APPEND || cargo.rowKey().isEmpty(),
                    e);
        }
    }

    /** @param mayDoubleRows whether running the load again could add its rows twice */
    static LadingException unknownOutcome(
            String because, String table, boolean mayDoubleRows, @Nullable Throwable cause) {
        String unknown = because + ", and the account can keep no ledger, so the outcome is unknown: table " + table
                + " has all of the load or none.";
        return mayDoubleRows
                ? new AftermathException(
                        LadingException.Kind.REFUSED,
                        unknown + " Look, or use lading verify, before you load again.",
                        cause)
                : new AftermathException(
                        LadingException.Kind.INTERRUPTED, unknown + " It is safe to run it again.", cause);
    }

    @Override
    public void abort() {
        session.execute("ROLLBACK");
        LoadRecord recorded = load == null ? null : site.ledger().find(load.id());
        if (recorded != null
                && !hasHalfChunk(recorded)
                && recorded.removed() == 0
                && site.ledger().progress(recorded.id()).isEmpty()) {
            site.ledger().forget(recorded.id());
        }
        dropHelperIndex();
        if (created
                && site.grants().onTable(tableName(), "DROP")
                && site.catalog().isEmpty(tableName())) {
            session.execute("DROP TABLE " + quote(tableName()));
        }
    }

    private boolean hasHalfChunk(LoadRecord recorded) {
        return !cargo.table().transactional()
                && recorded.rowsBefore() >= 0
                && site.catalog().countRows(tableName()) != recorded.rowsBefore();
    }

    private void dropHelperIndex() {
        if (indexed) {
            indexed = false;
            HelperIndex.drop(session, tableName());
        }
    }

    @Override
    public LoadRecord load() {
        return requireNonNull(load);
    }
}
