package io.lading.internal.row;

import io.lading.internal.job.WorkerPool;
import io.lading.internal.mapping.ColumnSource;
import io.lading.internal.mapping.FieldMapping;
import io.lading.spi.RowReader;
import io.lading.spi.SourcePart;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.zone.ZoneRules;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The files of a load, and what feeds each column in them.
 *
 * @param feeds a list for each source
 * @param now the time that {@code @now} stands for
 * @param zone in which a DATE or DATETIME column gets that time
 */
public record MappedInput(List<RowReader> sources, List<List<ColumnSource>> feeds, Instant now, ZoneRules zone) {
    /** Asks for the zone only if {@code @now} needs it. */
    public static MappedInput of(List<RowReader> sources, FieldMapping mapping, Instant now, Supplier<ZoneRules> zone) {
        List<List<ColumnSource>> feeds =
                IntStream.range(0, sources.size()).mapToObj(mapping::feeds).toList();
        boolean tellsTime = mapping.firstFeeds().stream().anyMatch(feed -> feed.kind() == ColumnSource.Kind.NOW);
        return new MappedInput(sources, feeds, now, tellsTime ? zone.get() : ZoneOffset.UTC.getRules());
    }

    /** For rows that the caller hands over itself, with a field for each column. No column takes the time. */
    static MappedInput ofFields(List<String> columns) {
        List<ColumnSource> fields = IntStream.range(0, columns.size())
                .mapToObj(field ->
                        new ColumnSource(columns.get(field), ColumnSource.Kind.FIELD, field, columns.get(field)))
                .toList();
        return new MappedInput(List.of(), List.of(fields), Instant.EPOCH, ZoneOffset.UTC.getRules());
    }

    /** The same with only some of the columns. */
    public MappedInput withFeeds(Predicate<ColumnSource> kept) {
        IdentityHashMap<List<ColumnSource>, List<ColumnSource>> shared = new IdentityHashMap<>();
        List<List<ColumnSource>> fewer = feeds.stream()
                .map(all -> shared.computeIfAbsent(
                        all, same -> same.stream().filter(kept).toList()))
                .toList();
        return new MappedInput(sources, fewer, now, zone);
    }

    /** The same with only some of the files, which are numbered anew. */
    public MappedInput withFiles(IntPredicate kept) {
        return withFiles(IntStream.range(0, sources.size()).filter(kept).boxed().toList());
    }

    /** The same with these files, in this order. */
    public MappedInput withFiles(List<Integer> files) {
        return new MappedInput(
                files.stream().map(sources::get).toList(),
                files.stream().map(feeds::get).toList(),
                now,
                zone);
    }

    public MappedInput at(Instant otherNow) {
        return new MappedInput(sources, feeds, otherNow, zone);
    }

    public List<SourcePart> files() {
        return sources.stream().map(RowReader::part).toList();
    }

    public String fileName(int file) {
        return sources.get(file).part().name();
    }

    public long byteCount() {
        return files().stream().mapToLong(SourcePart::size).sum();
    }

    /** The columns that some file feeds. */
    public List<String> columns() {
        return feeds.stream()
                .flatMap(List::stream)
                .map(ColumnSource::column)
                .distinct()
                .toList();
    }

    /** The columns that every file with fields feeds. */
    public List<String> commonColumns() {
        Set<String> common = new LinkedHashSet<>(columns());
        feeds.stream()
                .distinct()
                .filter(ofFile -> !ofFile.isEmpty())
                .forEach(ofFile -> common.retainAll(
                        ofFile.stream().map(ColumnSource::column).collect(Collectors.toSet())));
        return List.copyOf(common);
    }

    /** The first row as it was written; empty if there is none. */
    public byte[] firstRow() {
        try (WorkerPool worker = new WorkerPool("reader", 1);
                BatchPass<byte[]> pass = new BatchPass<>(
                        sources, worker, (file, batch) -> batch.rowCount() == 0 ? new byte[0] : copy(batch.raw(0)))) {
            byte[] row = pass.next();
            while (row != null && row.length == 0) {
                row = pass.next();
            }
            return row == null ? new byte[0] : row;
        }
    }

    private static byte[] copy(ByteBuffer raw) {
        byte[] bytes = new byte[raw.remaining()];
        raw.get(bytes);
        return bytes;
    }

    /** @param typeName that of the feed's column */
    CellReader cells(int file, ColumnSource feed, String typeName) {
        return new CellReader(
                feed,
                feed.kind() == ColumnSource.Kind.FILE ? fileName(file) : "",
                feed.kind() == ColumnSource.Kind.NOW ? nowFor(typeName) : "");
    }

    private String nowFor(String typeName) {
        return switch (typeName) {
            case "date" -> DateTimeFormatter.ISO_LOCAL_DATE.format(now.atOffset(zone.getOffset(now)));
            case "datetime" -> DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(now.atOffset(zone.getOffset(now)));
            default -> now.toString();
        };
    }
}
