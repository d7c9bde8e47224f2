package io.lading.internal.row;

import io.lading.internal.job.WorkerPool;
import io.lading.internal.stats.StatsCollector;
import io.lading.internal.stats.ThreadStats;
import io.lading.spi.RowBatch;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** One pass over the input, whose batches are scanned and encoded side by side. */
public final class EncodedRows implements RowStream {
    private static final int HUGE_BATCH_BYTES = 16 << 20;

    private record Encoded(RowBlock block, PassCounts tally) {}

    private final RowEncoding encoding;
    private final List<String> columns;
    private final @Nullable StatsCollector census;
    private final BlockPool pool = new BlockPool(2 * BatchPass.BATCH_BYTES);
    private final Queue<Desk> freeDesks = new ConcurrentLinkedQueue<>();
    private final BatchPass<Encoded> pass;
    private final PassCounts tally = new PassCounts();
    private final Row view = new Row();
    private RowBlock block = pool.take();
    private int next;
    private double shareBeforeBlock;
    private double shareAfterBlock;

    /** What a thread needs for a batch. There are never more of them than threads. */
    private final class Desk {
        private final @Nullable ThreadStats sheet = census == null ? null : census.newThreadStats();
        private @Nullable RowEncoder encoder;

        PassCounts encode(int file, RowBatch batch, RowBlock rows) {
            if (encoder == null || encoder.file() != file) {
                encoder = new RowEncoder(encoding, columns, file, sheet);
            }
            PassCounts seen = encoder.encode(batch, rows);
            if (batch.bytes().length > HUGE_BATCH_BYTES) {
                // It still points into the batch.
                encoder = null;
            }
            return seen;
        }
    }

    EncodedRows(RowEncoding encoding, WorkerPool workers) {
        this.encoding = encoding;
        columns = encoding.input().columns();
        Profiling profiling = encoding.profiling();
        StatsCollector finished = profiling.finished().get();
        census = profiling.depth() == Profiling.Depth.NONE || finished != null
                ? null
                : new StatsCollector(
                        columns.stream()
                                .map(name -> encoding.codec(name).column())
                                .toList(),
                        profiling.depth() == Profiling.Depth.CHARTS);
        tally.took(finished);
        pass = new BatchPass<>(encoding.input().sources(), workers, this::encode);
    }

    private Encoded encode(int file, RowBatch batch) {
        TypeInference surveyor = encoding.surveyor();
        if (surveyor != null) {
            surveyor.add(encoding.input(), file, batch);
        }
        RowBlock rows = pool.take();
        if (batch.rowCount() == 0) {
            return new Encoded(rows, new PassCounts());
        }
        Desk free = freeDesks.poll();
        Desk desk = free != null ? free : new Desk();
        Encoded encoded = new Encoded(rows, desk.encode(file, batch, rows));
        freeDesks.add(desk);
        return encoded;
    }

    @Override
    public @Nullable Row next() {
        while (next == block.count()) {
            Encoded encoded = pass.next();
            if (encoded == null) {
                if (census != null) {
                    encoding.profiling().finished().set(census);
                    tally.took(census);
                }
                return null;
            }
            pool.giveBack(block);
            block = encoded.block();
            next = 0;
            shareBeforeBlock = shareAfterBlock;
            shareAfterBlock = pass.share();
            tally.add(encoded.tally());
        }
        return block.get(next++, view);
    }

    /** Complete at the end of the stream. */
    public PassCounts tally() {
        return tally;
    }

    @Override
    public double share() {
        return next == block.count()
                ? pass.share()
                : shareBeforeBlock + (shareAfterBlock - shareBeforeBlock) * next / block.count();
    }

    @Override
    public void close() {
        pass.close();
    }
}
