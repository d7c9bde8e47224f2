package io.lading.cluster;

import io.lading.Message;
import io.lading.internal.ledger.RowDigest;
import io.lading.internal.row.PassCounts;
import io.lading.internal.row.Row;
import io.lading.spi.Operation;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The counts, hash and key samples of one partition's checked rows. The driver plans the writing by them. */
final class PartitionSummary implements Serializable {
    private static final long serialVersionUID = 1L;

    /** A {@link RowLayout} by its columns' names, since each task numbers layouts in its own way. */
    record NamedLayout(Operation operation, List<String> columns) implements Serializable {}

    final int file;
    final PassCounts passCounts = new PassCounts();
    final BitSet layoutsSeen = new BitSet();
    List<NamedLayout> layouts = List.of();
    List<Message> notes = List.of();
    long rows;
    long badRows;
    long bytes;
    long badBytes;
    long valueBytes;

    /** Of the good rows, in any order. */
    long hash;

    /** Whether each good row's key is greater than the one before. */
    boolean ascends = true;

    /** The keys of every {@link #stride}-th good row, starting with the first. */
    List<byte[]> samples = new ArrayList<>();

    long stride = 1;
    byte[] lastKey = {};
    private final int maxSamples;

    PartitionSummary(int file, int maxSamples) {
        this.file = file;
        this.maxSamples = maxSamples;
    }

    void add(Row row) {
        bytes += row.size();
        valueBytes += row.valuesEnd() - row.valuesStart();
        if (row.layout() == Row.REJECTED) {
            badRows++;
            badBytes += row.size();
        } else {
            layoutsSeen.set(row.layout());
            hash += RowDigest.hash(row);
            if (row.valuesStart() > row.keyStart()) {
                addKey(row);
            }
        }
        rows++;
    }

    private void addKey(Row row) {
        if (ascends) {
            ascends = row.compareKey(lastKey) > 0;
            lastKey = row.key();
        }
        if (((rows - badRows) & (stride - 1)) == 0) {
            samples.add(row.key());
            if (samples.size() > maxSamples) {
                List<byte[]> all = samples;
                samples = IntStream.range(0, (all.size() + 1) / 2)
                        .mapToObj(index -> all.get(2 * index))
                        .collect(Collectors.toCollection(ArrayList::new));
                stride *= 2;
            }
        }
    }
}
