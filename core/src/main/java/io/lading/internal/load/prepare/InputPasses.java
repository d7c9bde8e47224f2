package io.lading.internal.load.prepare;

import io.lading.internal.job.ReplanReason;
import io.lading.internal.row.MappedInput;
import io.lading.internal.server.Session;
import io.lading.internal.value.infer.ColumnInference;
import io.lading.spi.RowReader;
import java.util.List;
import java.util.Map;

/**
 * The passes over a load's whole input, made in this process or, by an extension, in others. It keeps their results, so that a retry
 * which needs the same result does not read the input again. One thread uses it.
 */
public interface InputPasses extends AutoCloseable {
    /** Opens each part of the source. */
    List<RowReader> open(PartOpener opener);

    /** Whether this process can cheaply read the first rows, to judge the rest by them. */
    boolean canSample();

    /** What every cell looks like, by column. */
    Map<String, ColumnInference> inferTypes(MappedInput input);

    /** Whether the encoded rows come to no more than so many bytes and rows. */
    boolean fitsIn(long bytes, long rows, PreparedInput input, Session session);

    /**
     * Checks every row, and keeps the rows in the order of {@code sortKey} unless that is empty.
     *
     * @throws TooManyRejects if more rows are bad than the job allows
     */
    InputRows checkAndSort(PreparedInput input, List<String> sortKey, Session session);

    /** The rows in the input's order, which need not be checked until they are read. */
    InputRows withoutChecking(PreparedInput input, Session session);

    /** Frees the disk that the sorted rows take. */
    void dropRows();

    /** Hears why the load is planned again, in case that makes a kept result useless. */
    default void beforeReplan(ReplanReason reason) {}

    @Override
    void close();
}
