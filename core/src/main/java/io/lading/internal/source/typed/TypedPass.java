package io.lading.internal.source.typed;

import io.lading.StoppedException;
import io.lading.internal.source.file.ReadFailure;
import io.lading.spi.RowBatch;
import io.lading.spi.RowReader;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** One pass, whose tasks take turns at the decoder, so that one batch is decoded while others are checked. */
final class TypedPass implements RowReader.Pass {
    private final TypedReader reader;
    private final String format;
    private final RawRowWriter rawRows;
    private final int batchBytes;
    private final Queue<TypedBatch> spare = new ConcurrentLinkedQueue<>();
    private long tasksMade;
    private volatile boolean ended;

    // The lock on this guards the rest.
    private @Nullable RowDecoder decoder;
    private @Nullable RuntimeException failure;
    private long turn;
    private long doneBytes;

    TypedPass(TypedReader reader, String format, RawRowWriter rawRows, int batchBytes) {
        this.reader = reader;
        this.format = format;
        this.rawRows = rawRows;
        this.batchBytes = batchBytes;
    }

    @Override
    public @Nullable Callable<RowBatch> next() {
        long number = tasksMade++;
        return ended ? null : () -> reader.trim(decodeInTurn(number));
    }

    private synchronized TypedBatch decodeInTurn(long number) throws InterruptedException {
        while (turn != number && failure == null) {
            wait();
        }
        if (failure != null) {
            throw failure;
        }
        try {
            return DecodeFailures.explained(reader.part(), format, this::decode);
        } catch (RuntimeException e) {
            failure = e;
            throw e;
        } finally {
            turn++;
            notifyAll();
        }
    }

    private TypedBatch decode() throws IOException {
        TypedBatch recycled = spare.poll();
        TypedBatch batch = recycled != null ? recycled : new TypedBatch(reader.fieldCount(), rawRows, spare::add);
        if (ended) {
            return batch;
        }
        RowDecoder rows = decoder == null ? reader.decoder() : decoder;
        decoder = rows;
        long line;
        do {
            line = rows.readRow(batch);
            if (line != 0) {
                batch.endRow(line);
            }
        } while (line != 0 && batch.textBytes() < batchBytes);
        ended = line == 0;
        long reached = (long)
                ((ended ? 1 : Math.min(1, rows.fractionRead())) * reader.part().size());
        batch.setFileBytes(reached - doneBytes);
        doneBytes = reached;
        return batch;
    }

    @Override
    public synchronized void close() {
        failure = new StoppedException("The reading of " + reader.part().name() + " was stopped.", null);
        notifyAll();
        try {
            if (decoder != null) {
                decoder.close();
            }
        } catch (IOException e) {
            throw ReadFailure.of(reader.part().name(), e);
        }
    }
}
