package io.lading.internal.ledger;

import io.lading.Mode;
import java.time.Instant;
import java.util.List;

/** What the ledger knows of one load, beside its committed ranges. {@link EntryJson} has the stored names. */
public record LoadRecord(
        String id, StoredJob job, StoredSource source, StoredPlan plan, Owner owner, Progress progress) {
    /** The steps of a load. Each is recorded before it is taken. The names are stored. */
    public enum State {
        WRITING,
        /** The work table is complete, and may already have become the new table. */
        INTRODUCING,
        /** The work table is complete, and may already have taken the old table's place. */
        SWAPPING,
        /** It has, and the old table may be gone. */
        SWAPPED,
        DONE
    }

    /**
     * What the user asked for.
     *
     * @param loadName the user's {@code --load-id}, or empty
     * @param settingsHash of the options and the table definition that decide what the input's rows become
     * @param started the value of {@code @now}
     */
    public record StoredJob(String loadName, String label, String settingsHash, Instant started) {}

    /**
     * How a later command recognises the load's input.
     *
     * @param name for messages
     * @param identityHashes of each file's address, and then of the first row
     * @param contentHashes each file's size and fingerprint, if its rows become visible chunk by chunk
     * @param repeatedFiles the fingerprints of its files that an earlier load appended too
     */
    public record StoredSource(
            String name, List<String> identityHashes, List<String> contentHashes, List<String> repeatedFiles) {}

    /**
     * The parts of the plan that a resumed load must keep.
     *
     * @param sortKey empty if the rows go in the input's order
     * @param deferredIndexes the clauses that add the work table's missing indexes
     * @param foreignKeyNames those that the work table's foreign keys get after the swap
     */
    public record StoredPlan(
            Mode mode,
            boolean workTable,
            List<String> sortKey,
            List<String> deferredIndexes,
            List<String> foreignKeyNames) {
        public boolean defersUniqueIndex() {
            return deferredIndexes.stream().anyMatch(clause -> clause.startsWith("UNIQUE"));
        }
    }

    /**
     * The process that last worked on the load.
     *
     * @param rejectsFolder an absolute path
     */
    public record Owner(String runId, String rejectsFolder) {}

    /**
     * How far the load has come.
     *
     * @param jobHash {@link JobIdentity#jobHash} once the work table is complete, and else empty
     * @param rowsBefore the table's rows at the start, if it was worth counting them, else -1
     * @param removed rows that were deleted because the input lacks them
     * @param cascaded rows of other tables that foreign keys removed along with those
     */
    public record Progress(State state, String jobHash, long rowsBefore, long removed, long cascaded) {
        public static Progress atStart(long rowsBefore) {
            return new Progress(State.WRITING, "", rowsBefore, 0, 0);
        }
    }

    public State state() {
        return progress.state;
    }

    public LoadRecord withState(State next) {
        return with(next, progress.jobHash, progress.removed);
    }

    /** The record just before the RENAME, in the state {@link State#INTRODUCING} or {@link State#SWAPPING}. */
    public LoadRecord readyToSwap(State next, String jobHash) {
        return with(next, jobHash, progress.removed);
    }

    public LoadRecord withRemoved(long rows) {
        return with(progress.state, progress.jobHash, rows);
    }

    /** The record after more rows are removed. */
    public LoadRecord plusRemoval(long rows, long cascaded) {
        Progress after = new Progress(
                progress.state,
                progress.jobHash,
                progress.rowsBefore,
                progress.removed + rows,
                progress.cascaded + cascaded);
        return new LoadRecord(id, job, source, plan, owner, after);
    }

    private LoadRecord with(State state, String jobHash, long removed) {
        return new LoadRecord(
                id,
                job,
                source,
                plan,
                owner,
                new Progress(state, jobHash, progress.rowsBefore, removed, progress.cascaded));
    }

    /** The record for the process that resumes the load, whose files may have been moved or added to. */
    public LoadRecord takenOverBy(Owner next, List<String> identityHashes, List<String> contentHashes) {
        StoredSource now = new StoredSource(source.name, identityHashes, contentHashes, source.repeatedFiles);
        return new LoadRecord(id, job, now, plan, next, progress);
    }
}
