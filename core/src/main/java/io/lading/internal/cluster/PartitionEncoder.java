package io.lading.internal.cluster;

import io.lading.internal.row.PassCounts;
import io.lading.internal.row.RowBlock;
import io.lading.internal.row.RowEncoder;
import io.lading.internal.row.RowLayouts;
import io.lading.internal.source.BatchIterator;
import io.lading.spi.RowBatch;
import io.lading.spi.RowReader;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Checks and encodes one share: parcels of rows, and then a {@link TaskResult} with their {@link PartitionSummary}. */
final class PartitionEncoder implements PacketIterator {
    static final int BATCH_BYTES = 256 << 10;
    private static final int LEAST_SAMPLES = 8;
    private static final int MOST_SAMPLES = 512;

    private final int share;
    private final SerializableEncoding recipe;
    private final Supplier<RowReader> opener;
    private final RowLayouts shapes = new RowLayouts();
    private final RowBlock block = new RowBlock(2 * BATCH_BYTES);
    private final PartitionSummary summary;
    private @Nullable Reading reading;
    private boolean ended;

    private record Reading(RowReader source, RowEncoder encoder, BatchIterator batches) {}

    PartitionEncoder(int share, int file, SerializableEncoding recipe, Supplier<RowReader> opener) {
        this.share = share;
        this.recipe = recipe;
        this.opener = opener;
        // Later shares give fewer, so that very many do not flood the one JVM that gets them all.
        summary = new PartitionSummary(
                file, Math.max(LEAST_SAMPLES, MOST_SAMPLES * MOST_SAMPLES / (MOST_SAMPLES + share)));
    }

    @Override
    public byte @Nullable [] next() {
        if (ended) {
            return null;
        }
        byte[] parcel = TaskResult.guard(this::pack);
        ended = RowPacket.holdsObject(parcel);
        return parcel;
    }

    private byte[] pack() {
        if (reading == null) {
            RowReader source = opener.get();
            reading = new Reading(
                    source, recipe.encoder(summary.file, source, shapes), new BatchIterator(source, BATCH_BYTES));
        }
        Reading from = reading;
        block.clear();
        while (block.count() == 0) {
            RowBatch batch = from.batches().next();
            if (batch == null) {
                return summarize(from);
            }
            for (int row = 0; row < batch.rowCount(); row++) {
                from.encoder().append(batch, row, block);
            }
        }
        byte[] parcel = RowPacket.of(share, block);
        RowPacket.eachRow(parcel, summary::add);
        return parcel;
    }

    private byte[] summarize(Reading from) {
        PassCounts seen = from.encoder().takeTally();
        if (seen != null) {
            summary.tally.add(seen);
        }
        summary.forms = shapes.all().stream()
                .map(shape -> new PartitionSummary.Form(shape.operation(), shape.names()))
                .toList();
        summary.notes = List.copyOf(from.source().notes());
        return TaskResult.of(summary);
    }

    @Override
    public void close() {
        if (reading != null) {
            reading.batches().close();
        }
    }
}
