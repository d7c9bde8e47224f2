package io.lading.spi;

import io.lading.internal.source.spool.IteratorReader;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A file whose format is known. It holds nothing open between reads. */
public interface RowReader {
    /** One pass over the rows. */
    interface Pass extends AutoCloseable {
        /**
         * The work of making the next batch, or null at the end. One thread calls this. The tasks may run side by
         * side, but must be started in order, since one may wait for the one before. A batch may hold no rows.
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

    /** The same, where it is a file. */
    default InputFile file() {
        return (InputFile) part();
    }

    /** The same source with every field known, which may take a pass over the file. */
    default RowReader complete() {
        return this;
    }

    /** The extension, without its dot, for a file of this source's raw rows. */
    default String rawExtension() {
        return "\t".equals(rawSettings().delimiter()) ? "tsv" : "csv";
    }

    /** 0 for a file with neither header nor rows. */
    int fieldCount();

    /** The fields' names as written, or null if the file has none. */
    @Nullable
    List<String> header();

    /** Further names in the file, each read as the field whose name differs from it only in case. */
    default List<String> joinedNames() {
        return List.of();
    }

    /** The type that the file's schema gives a field, or null if only its values can tell. */
    default @Nullable FieldType fieldType(int field) {
        return null;
    }

    /** The format in a few words, such as "CSV, semicolons, with a header". */
    String description();

    /** Sentences on what was passed over. Complete after a whole pass. */
    default List<String> notes() {
        return List.of();
    }

    /** A line that {@code --skip-footer} leaves out although it reads as a row, or null. */
    default @Nullable String rowInFooter() {
        return null;
    }

    /** What a file of this source's raw rows must start with: its header line and line break, or nothing. */
    default byte[] rawHeader() {
        return new byte[0];
    }

    /** Settings, all given, that read {@link #rawHeader} and raw rows as this source reads them. */
    ReadSettings rawSettings();

    /** Further options, each with its values, that its raw rows need to load as the same values. */
    default Map<String, List<String>> rawOptions() {
        return Map.of();
    }

    /** Starts a pass whose batches each take about {@code batchBytes} of the file. */
    Pass read(int batchBytes);

    /** Its rows cut about every so many bytes; none if it can only be read whole. It may take a pass. */
    default List<FileSplit> stretches(long bytes) {
        return List.of();
    }

    /** A source of just the rows of one of its {@link #stretches}, whose passes one thread must run. */
    default RowReader within(FileSplit stretch) {
        throw new UnsupportedOperationException(description());
    }

    /** Whether even its first row takes a job on a cluster. */
    default boolean liesElsewhere() {
        return false;
    }
}
