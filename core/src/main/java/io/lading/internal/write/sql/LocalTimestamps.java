package io.lading.internal.write.sql;

import io.lading.Counts;
import io.lading.internal.row.Row;
import io.lading.internal.row.RowBlock;
import io.lading.internal.row.RowLayout;
import io.lading.internal.server.ServerZone;
import io.lading.internal.server.Session;
import io.lading.internal.value.ColumnCodec;
import io.lading.internal.value.WireBuffer;
import io.lading.internal.value.WireTimes;
import io.lading.internal.value.WrappingCodec;
import io.lading.spi.CellKind;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.zone.ZoneRules;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Respells TIMESTAMP values, which rows hold in UTC, in the session's zone. A local time that comes twice cannot name
 * both of its instants, so for such rows the session is put at a fixed offset.
 */
final class LocalTimestamps {

    private final Session session;
    private final WriteTarget destination;
    private final IdentityHashMap<RowLayout, int[]> indexesByShape = new IdentityHashMap<>();

    /** A codec whose values are in the session's zone already. */
    private record LocalCodec(ColumnCodec codec) implements WrappingCodec {
        @Override
        public Outcome encode(CellKind kind, byte[] bytes, int from, int to, WireBuffer out) {
            throw new IllegalStateException("A slice's values are encoded already");
        }

        @Override
        public ServerZone serverZone() {
            return ServerZone.UTC;
        }
    }

    LocalTimestamps(Session session, WriteTarget destination) {
        this.session = session;
        this.destination = destination;
    }

    /** Whether {@link #needsFixedOffset} can hold for a row of this shape. */
    boolean mayMeetOverlap(RowLayout shape) {
        return indexes(shape).length > 0 && !session.zone().rules().isFixedOffset();
    }

    boolean needsFixedOffset(Row row, RowLayout shape) {
        ServerZone zone = session.zone();
        for (int index : indexes(shape)) {
            Instant instant = WireTimes.instant(row.bytes(), row.startOfValue(index));
            if (instant != null
                    && zone.isInOverlap(instant)
                    && (!zone.readsBack(instant)
                            || isCompared(shape.codecs().get(index).column().name()))) {
                return true;
            }
        }
        return false;
    }

    /** The servers compare local times, by which an overlap's instants are equal in pairs, and out of order. */
    private boolean isCompared(String column) {
        return destination.rule().key().contains(column)
                || column.equals(destination.rule().newer())
                || destination.table().uniqueIndexes().stream()
                        .anyMatch(index -> index.columns().contains(column));
    }

    /** Runs {@code work} on the slices as the session reads them. Within each, all rows need a fixed offset, or none. */
    Counts apply(List<Slice> slices, Function<List<Slice>, Counts> work) {
        if (slices.stream().allMatch(slice -> indexes(slice.shape()).length == 0)
                || session.zone().isUtc()) {
            return work.apply(slices);
        }
        if (slices.stream().anyMatch(slice -> needsFixedOffset(slice.row(0), slice.shape()))) {
            return session.atFixedOffset(offset -> work.apply(respell(slices, offset.getRules())));
        }
        return work.apply(respell(slices, session.zone().rules()));
    }

    /** The same for queries about any rows, which all take a fixed offset if one needs it. */
    void inspect(Slice slice, Consumer<Slice> queries) {
        if (indexes(slice.shape()).length == 0 || session.zone().isUtc()) {
            queries.accept(slice);
        } else if (IntStream.range(0, slice.size()).anyMatch(row -> needsFixedOffset(slice.row(row), slice.shape()))) {
            session.atFixedOffset(offset -> {
                queries.accept(respell(slice, offset.getRules()));
                return offset;
            });
        } else {
            queries.accept(respell(slice, session.zone().rules()));
        }
    }

    private List<Slice> respell(List<Slice> slices, ZoneRules rules) {
        return slices.stream().map(slice -> respell(slice, rules)).toList();
    }

    /** On a copy, since the rows may be tried again, and their digest is yet to be taken. */
    private Slice respell(Slice slice, ZoneRules rules) {
        RowLayout shape = slice.shape();
        int[] indexes = indexes(shape);
        RowBlock copy = new RowBlock(IntStream.range(0, slice.size())
                .map(row -> slice.row(row).size())
                .sum());
        Row view = new Row();
        for (int row = 0; row < slice.size(); row++) {
            copy.add(slice.row(row));
            copy.get(row, view);
            for (int index : indexes) {
                int at = view.startOfValue(index);
                Instant instant = WireTimes.instant(view.bytes(), at);
                if (instant != null) {
                    WireTimes.put(
                            LocalDateTime.ofEpochSecond(instant.getEpochSecond(), 0, rules.getOffset(instant)),
                            view.bytes(),
                            at);
                }
            }
        }
        List<ColumnCodec> codecs =
                shape.codecs().stream().<ColumnCodec>map(LocalCodec::new).toList();
        return Slice.of(copy, 0, copy.count(), new RowLayout(shape.operation(), codecs));
    }

    private int[] indexes(RowLayout shape) {
        return indexesByShape.computeIfAbsent(
                shape,
                key -> IntStream.range(0, key.codecs().size())
                        .filter(index ->
                                key.codecs().get(index).column().type().name().equals("timestamp"))
                        .toArray());
    }
}
