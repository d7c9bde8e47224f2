package io.lading.internal.load.plan;

import io.lading.Mode;
import io.lading.RefusedException;
import io.lading.internal.job.ReplanReason;
import io.lading.internal.job.RowLimit;
import io.lading.internal.job.Tuning;
import io.lading.internal.job.WriteSettings;
import io.lading.internal.ledger.LoadRecord;
import io.lading.internal.load.plan.Plan.LaterIndexes;
import io.lading.internal.load.plan.Plan.Removal;
import io.lading.internal.load.plan.Plan.Strategy;
import io.lading.internal.mapping.MergeRule;
import io.lading.internal.server.ForeignKey;
import io.lading.internal.server.Index;
import io.lading.internal.server.Procedure;
import io.lading.internal.server.ServerFlavor;
import io.lading.internal.server.Table;
import io.lading.internal.write.sql.TransportLog;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Picks the fastest way that keeps every promise, and says why. */
public final class Planner {
    /** In a table that others use, a chunk has at most this many; larger ones gain nothing. */
    private static final int LIVE_CHUNK_BYTES = 4 << 20;

    private static final int WORK_CHUNK_BYTES = 8 << 20;

    /** Without an index, each chunk reads the whole table, so there should be few. */
    private static final int SCANNING_CHUNK_BYTES = 64 << 20;

    private static final int MOST_CONNECTIONS = 4;

    private final PlanInputs given;
    private final Table table;
    private final MergeRule rule;
    private final WriteSettings writing;
    private final List<String> reasons = new ArrayList<>();
    private final List<String> cautions = new ArrayList<>();

    private Planner(PlanInputs given) {
        this.given = given;
        table = given.table();
        rule = given.rule();
        writing = given.job().writing();
    }

    public static Plan plan(PlanInputs situation) {
        return new Planner(situation).plan();
    }

    /** The size of a chunk in a table that others use, up to which an input is one chunk. */
    public static int chunkBytes(Tuning tuning) {
        return tuning.chunkBytes() > 0 ? tuning.chunkBytes() : LIVE_CHUNK_BYTES;
    }

    private Plan plan() {
        if (!given.hasLedger()) {
            cautions.add("The account cannot keep a ledger, so Lading will not know this input again.");
        }
        if (writing.mode() == Mode.REPLACE
                && !rule.refusesCascade()
                && table.children().stream().anyMatch(ForeignKey::cascades)) {
            cautions.add("REPLACE deletes each row that it replaces, and that cascades into the rows that refer to it."
                    + " --mode upsert leaves them alone.");
        }
        Strategy strategy = strategy();
        Removal removal = removal(strategy);
        String orderedBecause = whyOrderMatters();
        if (orderedBecause != null) {
            reasons.add("Rows go in the input's order on one connection, because " + orderedBecause + ".");
        }
        boolean mayHope = strategy == Strategy.WORK_TABLE
                && table.transactional()
                && rule.onMatch() == MergeRule.Effect.REFUSE
                && rule.key().isEmpty()
                && writing.maxRejects().allowsNone()
                && !given.setbacks().contains(ReplanReason.ORDER_MATTERS);
        LaterIndexes later = laterIndexes(strategy, mayHope);
        List<String> sortKey = sortKey(orderedBecause == null, later);
        boolean helperIndex = helperIndex(removal);
        boolean scans = !rule.key().isEmpty() && !rule.keyIsIndexed(table) && !helperIndex;
        boolean sideBySide = orderedBecause == null
                && strategy != Strategy.ONE_TRANSACTION
                && !given.fitsOneChunk()
                && (rule.key().isEmpty()
                        || (rule.keyIsUnique(table) && rivals(rule.key(), later).isEmpty()));
        boolean loadsData = given.server().localInfile() || given.job().tuning().serverFile() != null;
        if (!loadsData && Procedure.behind(table) == null) {
            cautions.add("The server or the connection has local_infile off, so rows go by batched INSERT.");
        }
        Tuning tuning = given.job().tuning();
        int chunkBytes =
                scans ? SCANNING_CHUNK_BYTES : strategy == Strategy.WORK_TABLE ? WORK_CHUNK_BYTES : LIVE_CHUNK_BYTES;
        return new Plan(
                strategy,
                removal,
                sortKey,
                later,
                mayHope,
                checksFirst(strategy, removal),
                helperIndex,
                transport(strategy, loadsData),
                sideBySide ? connections(tuning, strategy) : 1,
                tuning.chunkBytes() > 0 ? tuning.chunkBytes() : chunkBytes,
                strategy == Strategy.CHUNKS && tuning.chunkBytes() == 0 && !scans,
                List.copyOf(reasons),
                List.copyOf(cautions));
    }

    private String transport(Strategy strategy, boolean loadsData) {
        if (Procedure.behind(table) != null) {
            return TransportLog.CALL;
        }
        if (!rule.key().isEmpty() && (table.triggers().possible() || table.refersToItself())) {
            return TransportLog.rowByRow(rule);
        }
        if (!loadsData || table.triggers() == Table.Presence.YES) {
            return TransportLog.BATCHED_INSERT;
        }
        boolean mayUseBulk = strategy == Strategy.WORK_TABLE && given.server().flavor() == ServerFlavor.MARIADB;
        return TransportLog.LOAD_DATA + (mayUseBulk ? " or " + TransportLog.BULK_INSERT : "");
    }

    /** Elsewhere rows are checked on their way in, since nothing shows or is decided before the last has passed. */
    private boolean checksFirst(Strategy strategy, Removal removal) {
        return strategy == Strategy.CHUNKS
                || given.fitsOneChunk()
                || removal != Removal.NONE
                || writing.maxRejects().isShare()
                || !writing.maxRemoved().equals(RowLimit.ALL);
    }

    /** A work table keeps a core busy for each connection; a table with indexes waits for its disk part of the time. */
    private int connections(Tuning tuning, Strategy strategy) {
        int cores = strategy == Strategy.WORK_TABLE ? Runtime.getRuntime().availableProcessors() : MOST_CONNECTIONS;
        int busy = Math.max(2, Math.min(MOST_CONNECTIONS, cores));
        // On a long link, about half of them wait for an answer at any time.
        return tuning.threads() > 0 ? tuning.threads() : given.isFar() ? 2 * busy : busy;
    }

    private Strategy strategy() {
        LoadRecord.Route resumed = given.resumed();
        boolean overwrites = writing.mode() == Mode.OVERWRITE;
        boolean wholeTable = overwrites
                ? writing.slice().isEmpty()
                : given.isEmpty() && writing.mode().inserts();
        boolean worthSwapping = given.isNew() || overwrites || !given.fitsOneChunk() || !table.transactional();
        if ((wholeTable || given.isNew()) && worthSwapping && (resumed == null || resumed.workTable())) {
            String obstacle = whyNoSwap();
            if (obstacle == null) {
                reasons.add("The table is " + (given.isNew() ? "new" : overwrites ? "overwritten" : "empty")
                        + ", so the rows go into a work table, which is then renamed into place.");
                return Strategy.WORK_TABLE;
            }
            reasons.add("No work table takes this one's place, because " + obstacle + ".");
        }
        if (!table.transactional()) {
            if (writing.atomic()) {
                throw new RefusedException(
                        "--atomic cannot hold: the engine of table " + table.name() + " cannot roll back.");
            }
            cautions.add(
                    "The table's engine cannot roll back. Every value is checked first, but rows show as they go in,"
                            + " stay after a failure, and a chunk that is cut off is left half done.");
            return Strategy.CHUNKS;
        }
        String because = whyOneTransaction(wholeTable);
        if (because == null) {
            reasons.add("The table has rows, so every value is checked first, and then each chunk commits with its"
                    + " progress. --atomic makes it one transaction.");
            return Strategy.CHUNKS;
        }
        reasons.add("The load is one transaction, which starts over if it is cut off, because " + because + ".");
        return Strategy.ONE_TRANSACTION;
    }

    private @Nullable String whyNoSwap() {
        if (!writing.swaps()) {
            return "--no-swap forbids it";
        }
        if (given.replicaFiltersTables()) {
            return "a replica takes only some tables, and would stop at the RENAME";
        }
        if (!given.hasLedger()
                || !given.grants().onDatabase("SELECT", "INSERT", "UPDATE", "DELETE", "CREATE", "ALTER", "DROP")) {
            return "the account may not create, alter and drop tables";
        }
        if (given.isNew()) {
            return null;
        }
        if (table.triggers() == Table.Presence.YES) {
            return "it has triggers";
        }
        if (!table.parents().isEmpty() || table.referenced() == Table.Presence.YES) {
            return "it has foreign keys, or others point at it";
        }
        if (table.triggers().possible() || table.referenced().possible()) {
            return "the account's grants could hide triggers or foreign keys (it takes TRIGGER, and SELECT on *.*)";
        }
        boolean copyable =
                table.definition().canBeCopied(table.name(), given.server().flavor());
        return copyable && !given.setbacks().contains(ReplanReason.COPY_DIFFERS)
                ? null
                : "a copy would not have its very definition";
    }

    private @Nullable String whyOneTransaction(boolean wholeTable) {
        if (!given.hasLedger()) {
            return "the account cannot keep a ledger";
        }
        if (writing.atomic()) {
            return "--atomic asks for it";
        }
        if (given.fitsOneChunk()) {
            return "the input is a single chunk";
        }
        if (writing.mode() == Mode.SYNC && table.refersToItself()) {
            return "a removal from a table that refers to itself may have to be undone";
        }
        return wholeTable || writing.mode() == Mode.OVERWRITE ? "its rows must show all at once" : null;
    }

    private Removal removal(Strategy strategy) {
        if (!writing.mode().removesOtherRows() || strategy == Strategy.WORK_TABLE) {
            return Removal.NONE;
        }
        // No foreign key can point at a table whose engine has no transactions.
        boolean mayBeReferenced = table.referenced().possible() && table.transactional();
        if (writing.mode() == Mode.OVERWRITE && (rule.key().isEmpty() || !mayBeReferenced)) {
            return Removal.EVERYTHING_FIRST;
        }
        if (writing.mode() == Mode.OVERWRITE && rule.newer() != null) {
            throw new RefusedException("Foreign keys may point at table " + table.name() + ", so its rows are"
                    + " overwritten by key, and under --newer an old row could then win. Use --mode sync, which keeps"
                    + " such a row, or leave --newer out.");
        }
        reasons.add("Only the rows whose keys the input lacks are removed.");
        // A row that is on its way out may hold a unique value that the input gives to another.
        boolean first = !rivals(rule.key(), LaterIndexes.NONE).isEmpty() && !table.refersToItself();
        // Overwriting also removes rows with a NULL or repeated key, and afterwards would take the input's with them.
        // So would sync, if the server computes a NULL for a key.
        boolean keyMayReturn = !keyNamesOneRow()
                && (writing.mode() == Mode.OVERWRITE || rule.key().stream().anyMatch(table.expressions()::isGenerated));
        return first || keyMayReturn ? Removal.ABSENT_KEYS_FIRST : Removal.ABSENT_KEYS_LAST;
    }

    private boolean keyNamesOneRow() {
        return rule.keyIsUnique(table)
                && table.columns().stream()
                        .noneMatch(column -> column.nullable() && rule.key().contains(column.name()));
    }

    private @Nullable String whyOrderMatters() {
        if (Procedure.behind(table) != null) {
            return "a procedure takes them";
        }
        if (table.triggers() == Table.Presence.YES) {
            return "the table has triggers";
        }
        if (table.triggers().possible()) {
            return "the table may have triggers, which the account needs the TRIGGER privilege to see";
        }
        if (table.refersToItself()) {
            return "the table refers to itself";
        }
        if (!table.transactional()) {
            return "the table cannot roll back";
        }
        boolean assignsIds = rule.insertsUnmatched() && table.assignsIds(given.columns());
        boolean getsHiddenKey =
                given.isNew() && table.primaryKey().isEmpty() && given.server().generatesKeys();
        return assignsIds || getsHiddenKey ? "the server assigns ids" : null;
    }

    private LaterIndexes laterIndexes(Strategy strategy, boolean mayHope) {
        if (strategy != Strategy.WORK_TABLE || given.fitsOneChunk()) {
            return LaterIndexes.NONE;
        }
        LaterIndexes most = mayHope ? LaterIndexes.ALL : LaterIndexes.PLAIN;
        List<Index> deferred = table.indexes().stream()
                .filter(index -> Plan.defers(most, index, table, rule))
                .toList();
        if (deferred.isEmpty()) {
            return LaterIndexes.NONE;
        }
        reasons.add("Secondary indexes are built after the rows are in, which is faster than keeping them up.");
        return deferred.stream().anyMatch(Index::unique) ? LaterIndexes.ALL : LaterIndexes.PLAIN;
    }

    private List<String> sortKey(boolean orderIsFree, LaterIndexes later) {
        List<String> key = rule.key().isEmpty() ? table.primaryKey() : rule.key();
        boolean allowed = orderIsFree
                && !key.isEmpty()
                && given.columns().containsAll(key)
                && rivals(key, later).isEmpty()
                && !given.setbacks().contains(ReplanReason.ORDER_MATTERS);
        LoadRecord.Route resumed = given.resumed();
        boolean worthwhile = resumed != null
                ? !resumed.sortKey().isEmpty()
                : allowed
                        && (!given.fitsOneChunk() || !rule.key().isEmpty())
                        && !given.ascends().test(key);
        if (!allowed || !worthwhile) {
            return List.of();
        }
        reasons.add(
                "The input is not in key order, so it is sorted first: the server fills pages fastest in that order.");
        return key;
    }

    private List<Index> rivals(List<String> key, LaterIndexes later) {
        return rule.otherUniqueIndexes(
                table,
                given.columns(),
                index -> index.isOn(key) || rule.isKeyOf(index) || Plan.defers(later, index, table, rule));
    }

    private boolean helperIndex(Removal removal) {
        if (rule.key().isEmpty() || rule.keyIsIndexed(table)) {
            return false;
        }
        boolean oneScanSuffices = given.fitsOneChunk()
                && removal == Removal.NONE
                && !table.hasRules()
                && rivals(rule.key(), LaterIndexes.NONE).isEmpty();
        if (oneScanSuffices) {
            return false;
        }
        // The server drops a foreign key's own index once another can serve, and then refuses to drop that one.
        boolean couldServeForeignKey = table.parents().stream()
                .anyMatch(parent -> parent.childColumns().contains(rule.key().get(0)));
        if (couldServeForeignKey
                || table.definition().isView()
                || !given.grants().onTable(table.name(), "INDEX")) {
            cautions.add("No index finds the key, and Lading cannot add one, so each chunk reads the whole table.");
            return false;
        }
        reasons.add("No index finds the key, so one is added for the time of the load.");
        return true;
    }
}
