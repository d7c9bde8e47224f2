package io.lading.cluster;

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

/**
 * Checks and encodes one partition. It gives packets of rows, and last a {@link TaskResult} with their {@link
 * PartitionSummary}.
 */
final class PartitionEncoder implements PacketIterator {
    static final int BATCH_BYTES = 256 << 10;
    private static final int MIN_SAMPLES = 8;
    private static final int MAX_SAMPLES = 512;

    private final int partition;
    private final SerializableEncoding taskEncoding;
    private final Supplier<RowReader> opener;
    private final RowLayouts layouts = new RowLayouts();
    private final RowBlock block = new RowBlock(2 * BATCH_BYTES);
    private final PartitionSummary summary;
    private @Nullable Reading reading;
    private boolean ended;

    private record Reading(RowReader source, RowEncoder encoder, BatchIterator batches) {}

    PartitionEncoder(int partition, int file, SerializableEncoding taskEncoding, Supplier<RowReader> opener) {
        this.partition = partition;
        this.taskEncoding = taskEncoding;
        this.opener = opener;
        // Later partitions give fewer samples, so that very many partitions do not flood the driver.
        summary = new PartitionSummary(
                file, Math.max(MIN_SAMPLES, MAX_SAMPLES * MAX_SAMPLES / (MAX_SAMPLES + partition)));
    }

    @Override
    public byte @Nullable [] next() {
        if (ended) {
            return null;
        }
        byte[] packet = TaskResult.guard(this::encodeNextBatch);
        ended = RowPacket.holdsObject(packet);
        return packet;
    }

    private byte[] encodeNextBatch() {
        if (reading == null) {
            RowReader source = opener.get();
            reading = new Reading(
                    source,
                    taskEncoding.encoder(summary.file, source, layouts),
                    new BatchIterator(source, BATCH_BYTES));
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
        byte[] packet = RowPacket.of(partition, block);
        RowPacket.eachRow(packet, summary::add);
        return packet;
    }

    private byte[] summarize(Reading from) {
        PassCounts seen = from.encoder().takeCounts();
        if (seen != null) {
            summary.passCounts.add(seen);
        }
        summary.layouts = layouts.all().stream()
                .map(layout -> new PartitionSummary.NamedLayout(layout.operation(), layout.names()))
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
