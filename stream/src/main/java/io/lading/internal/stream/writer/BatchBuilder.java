package io.lading.internal.stream.writer;

import io.lading.RefusedException;
import io.lading.Reject;
import io.lading.internal.ledger.Ledger;
import io.lading.internal.row.PassCounts;
import io.lading.internal.row.Row;
import io.lading.internal.row.RowBlock;
import io.lading.internal.stream.offset.StreamOffset;
import io.lading.stream.EventPosition;
import io.lading.stream.spi.BulkRemoval;
import io.lading.stream.spi.ChangeEvent;
import io.lading.stream.spi.RowChange;
import io.lading.stream.spi.RowImage;
import io.lading.stream.spi.SourceFacts.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns events into a batch's entries, and has their tables grow where they do not fit. One thread uses it. */
final class BatchBuilder {
    private final TableBindings tables;
    private final BatchQueue conveyor;
    private final Function<String, PartitionLease> claims;
    private final long maxRejects;
    private final BulkRemovalCheck removals;
    private final UnroutedTombstoneCheck tombstones;
    private final boolean mayRepeatRows;
    private final Map<String, PassCounts> tallies = new TreeMap<>();
    private final RowBlock encoded = new RowBlock(1024);
    private final Row view = new Row();
    private long refused;

    /** @param mayRepeatRows whether rows may be added that would be added again if their events came again */
    BatchBuilder(
            TableBindings tables,
            BulkRemovalCheck removals,
            UnroutedTombstoneCheck tombstones,
            BatchQueue conveyor,
            Function<String, PartitionLease> claims,
            long maxRejects,
            boolean mayRepeatRows) {
        this.removals = removals;
        this.tombstones = tombstones;
        this.mayRepeatRows = mayRepeatRows;
        this.tables = tables;
        this.conveyor = conveyor;
        this.claims = claims;
        this.maxRejects = maxRejects;
    }

    void add(List<ChangeEvent> events, boolean backlog) {
        long arrival = System.nanoTime();
        long usual = TableBindings.usualFreshness(backlog);
        Set<String> grown = new HashSet<>();
        for (int index = 0; index < events.size(); index++) {
            ChangeEvent given = events.get(index);
            PartitionLease claim = claims.apply(given.origin().partition());
            if (!claim.isHeld() || given.origin().nextOffset() <= claim.accepted) {
                continue;
            }
            ChangeEvent event = resolve(given, claim);
            int from = index;
            Supplier<List<ChangeEvent>> upcoming = () -> Stream.concat(
                            Stream.of(event), events.subList(from + 1, events.size()).stream())
                    .filter(later -> !later.changes().isEmpty() && later.table().equals(event.table()))
                    .toList();
            Reject reject = event.fault() == null ? null : event.fault().at(event.origin());
            TableBinding fit = event.changes().isEmpty() ? null : tables.fit(event.table(), upcoming, usual);
            // A change of key is up to three events: a delete, its tombstone and an insert.
            boolean isCutOff = backlog && index + 2 >= events.size();
            if (fit != null
                    && fit.keepsRowsApart
                    && fit.encoder.keyChanges.deletesOverwrittenRow(event, upcoming, isCutOff)) {
                fit = null;
            }
            if (fit != null) {
                reject = encode(fit, event);
                boolean hasNewField = fit.encoder.takeNewField();
                if ((reject != null || hasNewField) && grown.add(event.table())) {
                    // Someone may have altered the table for this very event.
                    fit = tables.fit(event.table(), upcoming, arrival);
                    fit = fit == null ? null : tables.grow(fit, upcoming.get());
                    reject = fit == null ? null : encode(fit, event);
                }
            }
            TableBinding target = reject == null ? fit : null;
            Reject fault = reject;
            conveyor.put(batch -> enter(batch, event, claim, target, fault), backlog || index + 1 < events.size());
            claim.accepted = event.origin().nextOffset();
            if (reject != null && ++refused > maxRejects) {
                conveyor.drain();
            }
        }
    }

    /** Settles an event whose effect depends on what the tables hold. */
    private ChangeEvent resolve(ChangeEvent event, PartitionLease claim) {
        BulkRemoval removal = event.removal();
        if (removal != null) {
            return removals.resolve(removal, event.origin(), claim);
        }
        RowImage key = event.unroutedKey();
        return key == null ? event : tombstones.resolve(key, event.origin(), claim);
    }

    private @Nullable Reject encode(TableBinding fit, ChangeEvent event) {
        encoded.clear();
        Reject reject = fit.encoder.encode(event, encoded);
        if (!mayRepeatRows && fit.encoder.addsEqualRows()) {
            throw atLeastOnceRefusal("Table " + fit.table.name() + " has no unique key");
        }
        return reject;
    }

    /** @param cause why applying an event again adds its row again */
    static RefusedException atLeastOnceRefusal(String cause) {
        return new RefusedException(cause + " and the account cannot keep a ledger, so a rerun or a lost connection"
                + " would add rows twice. Grant it SELECT, INSERT, UPDATE, DELETE and CREATE on " + Ledger.TABLE
                + ", or accept that with --allow at-least-once.");
    }

    /**
     * An update that gives no old key may have changed its key's case. But where bad events are skipped, it may as well
     * be of a row whose insert was refused for colliding.
     */
    private boolean mayRespellKey(ChangeEvent event) {
        RowChange change = event.changes().get(0);
        return maxRejects == 0
                && change.facts().statement() == Statement.UPDATE
                && change.before().fields().isEmpty();
    }

    private void enter(
            EventBatch batch,
            ChangeEvent event,
            PartitionLease claim,
            @Nullable TableBinding fit,
            @Nullable Reject reject) {
        int firstRow = batch.rows.count();
        boolean standsAlone = false;
        if (fit != null) {
            standsAlone =
                    encoded.count() == 0 || encoded.count() > event.changes().size();
            for (int index = 0; index < encoded.count(); index++) {
                batch.rows.add(encoded.get(index, view), batch.entries.size());
                if (!standsAlone && isAhead(claim.stored.ahead(), fit, event.origin())) {
                    boolean inherited = isAhead(claim.inherited, fit, event.origin());
                    (inherited ? batch.appliedBefore : batch.countedBefore).set(firstRow + index);
                }
            }
            if (fit.comparesKeySpelling && mayRespellKey(event)) {
                batch.respellingUpdates.set(batch.entries.size());
            }
            take(fit, batch);
        }
        batch.add(new EventBatch.Entry(event.origin(), claim, fit, firstRow, batch.rows.count(), standsAlone, reject));
    }

    private boolean isAhead(List<StreamOffset.Ahead> ranges, TableBinding fit, EventPosition origin) {
        for (StreamOffset.Ahead range : ranges) {
            if (origin.nextOffset() <= range.untilOffset()
                    && range.order().equals(fit.order)
                    && view.compareKey(HexFormat.of().parseHex(range.throughKey())) <= 0) {
                return true;
            }
        }
        return false;
    }

    private void take(TableBinding fit, EventBatch batch) {
        PassCounts tally = fit.encoder.takeTally();
        if (tally != null) {
            if (!tally.keysExact()) {
                batch.inexact.add(fit);
            }
            synchronized (tallies) {
                tallies.computeIfAbsent(fit.table.name(), table -> new PassCounts())
                        .add(tally);
            }
        }
    }

    /** What was rounded or shortened, as asked. Any thread may ask. */
    List<String> notes() {
        List<String> notes = new ArrayList<>();
        synchronized (tallies) {
            tallies.forEach((table, tally) -> tally.notes().forEach(note -> notes.add("Table " + table + ": " + note)));
        }
        return notes;
    }
}
