package io.lading.internal.stream.writer;

import io.lading.Mode;
import io.lading.RefusedException;
import io.lading.stream.EventPosition;
import io.lading.stream.spi.BulkRemoval;
import io.lading.stream.spi.BulkRemoval.Mirroring;
import io.lading.stream.spi.ChangeEvent;
import io.lading.stream.spi.RowChange;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Keeps a mirror from going on with rows that a truncate, drop or rename took from its source. That is a stop and no bad
 * event, since a table would stay wrong if it were set aside with the rejects.
 *
 * @param drain returns once the events before this one have committed
 */
record BulkRemovalCheck(StreamJob job, ReconnectingSession link, Runnable drain, Consumer<String> note) {
    /** The event that takes the removal's place: a truncate, or one with no changes. */
    ChangeEvent resolve(BulkRemoval removal, EventPosition origin, PartitionLease claim) {
        boolean requested = removal.mirroring() == Mirroring.REQUESTED;
        boolean maySkip = job.mode() == Mode.APPEND || job.allows(StreamRisk.SKIPPED_TRUNCATE);
        if (maySkip && !requested) {
            note.accept("A " + removal.description() + " was skipped, so its rows stay."
                    + (removal.mirroring() == Mirroring.POSSIBLE ? " --truncate deletes them." : ""));
            return ChangeEvent.skipped(origin);
        }
        if (requested && removal.tables().size() == 1 && exists(removal.tables().get(0))) {
            return truncate(removal.tables().get(0), origin);
        }
        drain.run();
        List<String> filled = Stream.concat(
                        removal.tables().stream(),
                        claim.stored.filled().stream().filter(removal.alsoConcerns()))
                .distinct()
                .filter(this::holdsRows)
                .toList();
        if (filled.isEmpty()) {
            removal.mustHoldRows().forEach(table -> requireNotEmptied(table, removal));
            note.accept("A " + removal.description() + " was skipped, as no table has rows of it.");
            return ChangeEvent.skipped(origin);
        }
        if (requested && filled.size() == 1) {
            return truncate(filled.get(0), origin);
        }
        throw new RefusedException(
                "The stream stopped at a " + removal.description() + " at the source. The events"
                        + " before it are in, and " + String.join(", ", filled)
                        + " would keep rows that the source no longer has. "
                        + (removal.mirroring() == Mirroring.POSSIBLE && filled.size() == 1
                                ? "Delete them with --truncate, or keep them with --allow skipped-truncate."
                                : "No truncate here would mirror that. Go on with --allow skipped-truncate, which keeps them."));
    }

    private void requireNotEmptied(String table, BulkRemoval removal) {
        if (exists(table) && !holdsRows(table)) {
            throw new RefusedException("The stream stopped at a " + removal.description() + " at the source. The events"
                    + " before it are in, and " + table + " is empty, but its source may have got rows by the rename."
                    + " No event brings those. Go on with --allow skipped-truncate, and have the source send the table"
                    + " again.");
        }
    }

    private static ChangeEvent truncate(String table, EventPosition origin) {
        return ChangeEvent.of(origin, table, List.of(), List.of(RowChange.TRUNCATE));
    }

    private boolean exists(String table) {
        return link.retryingOnce(() -> link.catalog().exists(table));
    }

    private boolean holdsRows(String table) {
        return exists(table) && !link.retryingOnce(() -> link.catalog().isEmpty(table));
    }
}
