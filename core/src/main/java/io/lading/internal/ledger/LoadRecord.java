package io.lading.internal.ledger;

import io.lading.Mode;
import java.time.Instant;
import java.util.List;

/**
 * What the ledger knows of one load, beside its progress.
 *
 * @param run the process that last worked on it
 * @param name the user's {@code --load-id}, or empty
 * @param meaning a hash of the options and the table definition that give the rows their meaning
 * @param traces hashes by which its input is known again: of each file's address, and then of the first row
 * @param contents each file's size and fingerprint, if its rows become visible chunk by chunk
 * @param repeats the fingerprints of its files that an earlier load appended too
 * @param seal a hash of its whole content and its options once its work table is whole, and else empty
 * @param input the input's name, for messages
 * @param started what {@code @now} stands for
 * @param rejectsFolder an absolute path
 * @param rowsBefore the table's rows at the start, if it was worth counting them, else -1
 * @param removed rows that were taken out because the input lacks them
 */
public record LoadRecord(
        String id,
        String run,
        State state,
        String name,
        String label,
        String meaning,
        List<String> traces,
        List<String> contents,
        List<String> repeats,
        String seal,
        String input,
        Instant started,
        Route route,
        String rejectsFolder,
        long rowsBefore,
        long removed) {
    /** The steps of a load. Each is recorded before it is taken. */
    public enum State {
        WRITING,
        /** The work table is whole, and may already have become the new table. */
        INTRODUCING,
        /** The work table is whole, and may already have taken the old table's place. */
        SWAPPING,
        /** It has, and the old table may be gone. */
        SWAPPED,
        DONE
    }

    /**
     * The way that the load took, which a resumed load keeps.
     *
     * @param sortKey empty if the rows go in the input's order
     * @param laterIndexes the clauses that add the work table's missing indexes
     */
    public record Route(Mode mode, boolean workTable, List<String> sortKey, List<String> laterIndexes) {
        public boolean uniqueIndexWaits() {
            return laterIndexes.stream().anyMatch(clause -> clause.startsWith("UNIQUE"));
        }
    }

    public LoadRecord in(State next) {
        return with(next, seal, removed);
    }

    public LoadRecord sealed(State next, String hash) {
        return with(next, hash, removed);
    }

    public LoadRecord withRemoved(long rows) {
        return with(state, seal, rows);
    }

    private LoadRecord with(State next, String hash, long removedRows) {
        return new LoadRecord(
                id,
                run,
                next,
                name,
                label,
                meaning,
                traces,
                contents,
                repeats,
                hash,
                input,
                started,
                route,
                rejectsFolder,
                rowsBefore,
                removedRows);
    }

    public LoadRecord takenOverBy(
            String otherRun, List<String> otherTraces, List<String> otherContents, String folder) {
        return new LoadRecord(
                id,
                otherRun,
                state,
                name,
                label,
                meaning,
                otherTraces,
                otherContents,
                repeats,
                seal,
                input,
                started,
                route,
                folder,
                rowsBefore,
                removed);
    }
}
