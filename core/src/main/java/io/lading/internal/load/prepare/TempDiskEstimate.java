package io.lading.internal.load.prepare;

import io.lading.Message;
import io.lading.Mode;
import io.lading.Option;
import io.lading.StoppedException;
import io.lading.internal.load.context.LoadContext;
import io.lading.internal.load.context.Resources;
import io.lading.internal.row.Row;
import io.lading.internal.row.RowEncoding;
import io.lading.internal.row.RowStream;
import io.lading.internal.row.sort.Sorter;
import io.lading.spi.InputFile;
import io.lading.spi.SourcePart;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleToLongFunction;
import java.util.function.ToIntFunction;

/** The temporary disk that a job's sorts will take, judged from the first rows. */
public final class TempDiskEstimate {
    private static final long SAMPLE_BYTES = 2 << 20;

    /** The share of the input that is read for a figure which the user sees. */
    private static final double CAREFUL_SHARE = 0.05;

    /** With so many times the input's size free, it is not worth a look. */
    private static final int AMPLE = 100;

    /** Later rows may be unlike the first, so only a plain shortfall is refused. */
    private static final double MIN_SHARE = 0.8;

    /** A comparison's key is a hash of the row, or the key's weights, which take about twice its text. */
    private static final int COMPARISON_KEY_BYTES = 16;

    private static final long NOTABLE_BYTES = 1_000_000;

    private final LoadContext context;
    private final PreparedInput input;
    private final Disk disk;

    /** @param freeBytes {@link Long#MAX_VALUE} if unknown */
    record Disk(Path folder, long freeBytes) {
        /** A missing folder has no size, and nor do some network and memory file systems. */
        static Disk at(Path folder) {
            return new Disk(
                    folder,
                    folder.toFile().getTotalSpace() == 0
                            ? Long.MAX_VALUE
                            : folder.toFile().getUsableSpace());
        }

        /** @param need the bytes that the work takes, judged from at least a given share of the input */
        void require(String work, long inputBytes, DoubleToLongFunction need) {
            if (inputBytes > freeBytes / AMPLE && lacks(need.applyAsLong(0))) {
                long bytes = need.applyAsLong(CAREFUL_SHARE);
                if (lacks(bytes)) {
                    throw new StoppedException(
                            Message.of(
                                    sentence(work, bytes),
                                    " Make room there, or name another folder with ",
                                    Option.TEMP_DIR,
                                    "."),
                            null);
                }
            }
        }

        private boolean lacks(long bytes) {
            return (double) bytes * MIN_SHARE > (double) freeBytes;
        }

        String sentence(String work, long bytes) {
            return work + " takes about " + size(bytes) + " of temporary disk in " + folder
                    + (freeBytes == Long.MAX_VALUE ? "." : ", which has " + size(freeBytes) + " free.");
        }

        private static String size(long bytes) {
            return bytes < 1e9
                    ? String.format(Locale.ROOT, "%.0f MB", (double) bytes / 1e6)
                    : String.format(Locale.ROOT, "%.1f GB", (double) bytes / 1e9);
        }
    }

    public TempDiskEstimate(LoadContext context, PreparedInput input) {
        this.context = context;
        this.input = input;
        disk = Disk.at(context.job().tuning().tempFolder());
    }

    void requireForSorting(List<String> sortKey) {
        disk.require("Sorting", input.mapped().byteCount(), share -> sorting(sortKey, share));
    }

    /** Only the input's side is sure to be needed, for the table may hold few of its rows. */
    public void requireForVerifying() {
        disk.require(
                "Sorting the input for the comparison",
                input.mapped().byteCount(),
                share -> oneSide(input.encoding(), input.rowKey(), share));
    }

    /** For the plan: one for each step that needs disk. */
    public List<String> sentences(List<String> sortKey) {
        List<String> sentences = new ArrayList<>();
        long copied = context.files().stream()
                .filter(file -> file instanceof InputFile && file.address() == null)
                .mapToLong(SourcePart::size)
                .sum();
        tell("The copy of the piped input", copied, sentences);
        tell("Sorting", sorting(sortKey, CAREFUL_SHARE), sentences);
        if (context.job().writing().mode() == Mode.SYNC && !input.isNew()) {
            List<String> key = input.rule().key();
            RowEncoding keys = input.encoding()
                    .withInput(input.mapped().withColumns(columnSource -> key.contains(columnSource.column())));
            tell("Finding the rows to remove", 2 * oneSide(keys, key, CAREFUL_SHARE), sentences);
        }
        if (context.job().writing().verify()) {
            tell("Verifying", 2 * oneSide(input.encoding(), input.rowKey(), CAREFUL_SHARE), sentences);
        }
        return sentences;
    }

    private void tell(String work, long bytes, List<String> sentences) {
        if (bytes >= NOTABLE_BYTES) {
            sentences.add(disk.sentence(work, bytes));
        }
    }

    private long sorting(List<String> sortKey, double share) {
        long bytes = sortKey.isEmpty() ? 0 : estimate(input.encoding().sortedBy(sortKey), Row::size, share);
        return Sorter.spills(bytes, context.resources().sortBytes()) ? bytes : 0;
    }

    /** A comparison sorts the input's rows and the table's, without their raw text. */
    private long oneSide(RowEncoding encoding, List<String> key, double share) {
        long bytes = estimate(
                encoding.sortedBy(encoding.input().commonColumns().containsAll(key) ? key : List.of()),
                row -> row.valuesEnd() - row.start() + row.valuesStart() - row.keyStart() + COMPARISON_KEY_BYTES,
                share);
        return Sorter.spills(bytes, context.resources().sortBytes() / Resources.COMPARISON_SORTERS) ? bytes : 0;
    }

    /** The share of the input is known batch by batch, so the sample ends where a batch does. */
    private long estimate(RowEncoding encoding, ToIntFunction<Row> size, double minShare) {
        try (RowStream rows = encoding.open(context.resources().readers())) {
            long bytes = 0;
            double share = 0;
            for (Row row = rows.next(); row != null; row = rows.next()) {
                if (rows.share() > share && share > minShare && bytes > SAMPLE_BYTES) {
                    return (long) ((double) bytes / share);
                }
                share = rows.share();
                bytes += size.applyAsInt(row);
            }
            return bytes;
        }
    }
}
