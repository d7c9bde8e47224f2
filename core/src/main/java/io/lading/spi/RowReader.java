package io.lading.spi;

import io.lading.Message;
import io.lading.Option;
import io.lading.internal.source.spool.IteratorReader;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An opened {@link SourcePart}: its fields, and any number of passes over its rows. It holds nothing open between
 * passes, and several passes may run at once. {@link #ofRows} is the easy way to make one.
 */
public interface RowReader {
    /** One pass over the rows. The load closes it, also if it stops early. */
    interface Pass extends AutoCloseable {
        /**
         * The work of making the next batch, or null at the end. One thread calls this. The tasks may run side by
         * side, but are started in order, so one may wait for the one before. A batch may hold no rows.
         */
        @Nullable
        Callable<RowBatch> next();

        @Override
        void close();
    }

    /**
     * A reader of Java values, for a {@link SourcePart} or a {@link FileFormat} that has no batches of its own.
     *
     * @param rows as {@link SourcePart#ofRows} takes them
     */
    static RowReader ofRows(
            SourcePart part, List<TypedField> fields, Supplier<? extends Iterator<@Nullable Object[]>> rows) {
        return new IteratorReader(part, List.copyOf(fields), rows);
    }

    /** The part that this reads. */
    SourcePart part();

    /** The format in a few words, such as "CSV, semicolons, with a header". */
    String description();

    /** How many cells each row has; 0 for a part with neither header nor rows. */
    int fieldCount();

    /** The fields' names as written, or null if the part has none. */
    @Nullable
    List<String> header();

    /** Starts a pass whose batches each take about {@code batchBytes} of the part. */
    Pass read(int batchBytes);

    /** The type that the part's schema gives a field, or null if only its values can tell. */
    default @Nullable FieldType fieldType(int field) {
        return null;
    }

    /** Further names in the part, each read as the field whose name differs from it only in case. */
    default List<String> joinedNames() {
        return List.of();
    }

    /** A reader of the same part that knows every field, where later rows can add some. It may take a pass. */
    default RowReader complete() {
        return this;
    }

    /** What the bill should say, such as which lines were skipped. It is complete after a whole pass. */
    default List<Message> notes() {
        return List.of();
    }

    /** A line that {@link ReadSettings#footerLines} leaves out although it reads as a row, or null. */
    default @Nullable String rowInFooter() {
        return null;
    }

    /** The settings, all given, that read a file of rejects: {@link #rawHeader}, and then {@link RowBatch#raw} rows. */
    ReadSettings rawSettings();

    /** Further options, each with its values, that a file of rejects needs to load as the same values. */
    default Map<Option, List<String>> rawOptions() {
        return Map.of();
    }

    /** What a file of rejects starts with: the header line and its line break, or nothing. */
    default byte[] rawHeader() {
        return new byte[0];
    }

    /** The extension of a file of rejects, without its dot. */
    default String rawExtension() {
        return "\t".equals(rawSettings().delimiter()) ? "tsv" : "csv";
    }

    /**
     * For reading in several processes: the rows, cut about every so many bytes. It is empty if they can only be read
     * whole, and may take a pass.
     */
    default List<FileSplit> splits(long bytes) {
        return List.of();
    }

    /** A reader of just one of its {@link #splits}. One thread runs all the tasks of such a reader's pass. */
    default RowReader within(FileSplit split) {
        throw new IllegalArgumentException(part().name() + " has no splits");
    }

    /**
     * Whether even the first row takes long to come, as from a distributed query, so that the load takes no samples.
     */
    default boolean isSlowToStart() {
        return false;
    }
}
