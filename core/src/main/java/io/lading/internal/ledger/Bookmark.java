package io.lading.internal.ledger;

import java.util.ArrayList;
import java.util.List;

/**
 * Where one partition of a stream stands.
 *
 * @param epoch raised by each writer that takes the partition over
 * @param offset where to read on; -1 if nothing is in yet
 * @param ahead rows past the offset that are in already
 * @param filled the tables that held rows when the partition last wrote to them
 * @param emptied those that held none
 * @param wroteAtMillis when it last wrote to any, by the writer's clock
 */
public record Bookmark(
        String partition,
        long epoch,
        long offset,
        String mark,
        List<Ahead> ahead,
        List<String> filled,
        List<String> emptied,
        long wroteAtMillis) {
    /**
     * A backlog that was committed in key order: of the events before an offset, the rows up to a key.
     *
     * @param order a hash of the table's name and its key's types
     * @param throughKey a sort key, in hex
     * @param mark that of the last of those events
     */
    public record Ahead(String order, long untilOffset, String throughKey, String mark) {}

    public static Bookmark start(String partition) {
        return new Bookmark(partition, 0, -1, "", List.of(), List.of(), List.of(), 0);
    }

    public Bookmark takenOver() {
        return new Bookmark(partition, epoch + 1, offset, mark, ahead, filled, emptied, wroteAtMillis);
    }

    public Bookmark at(long nextOffset, String nextMark) {
        List<Ahead> left =
                ahead.stream().filter(range -> range.untilOffset() > nextOffset).toList();
        return new Bookmark(partition, epoch, nextOffset, nextMark, left, filled, emptied, wroteAtMillis);
    }

    public Bookmark with(Ahead further) {
        List<Ahead> ranges = new ArrayList<>(ahead);
        ranges.removeIf(range -> range.order().equals(further.order())
                && range.untilOffset() <= further.untilOffset()
                && range.throughKey().compareTo(further.throughKey()) <= 0);
        ranges.add(further);
        return new Bookmark(partition, epoch, offset, mark, List.copyOf(ranges), filled, emptied, wroteAtMillis);
    }

    public Bookmark withNothingAhead() {
        return new Bookmark(partition, epoch, offset, mark, List.of(), filled, emptied, wroteAtMillis);
    }

    public Bookmark with(String table, boolean holdsRows) {
        return new Bookmark(
                partition,
                epoch,
                offset,
                mark,
                ahead,
                listing(filled, table, holdsRows),
                listing(emptied, table, !holdsRows),
                System.currentTimeMillis());
    }

    /** As if the partition had never written to the table. */
    public Bookmark without(String table) {
        return new Bookmark(
                partition,
                epoch,
                offset,
                mark,
                ahead,
                listing(filled, table, false),
                listing(emptied, table, false),
                wroteAtMillis);
    }

    private static List<String> listing(List<String> tables, String table, boolean listed) {
        if (tables.contains(table) == listed) {
            return tables;
        }
        List<String> changed = new ArrayList<>(tables);
        if (!changed.remove(table)) {
            changed.add(table);
        }
        return List.copyOf(changed);
    }

    String body(String stream) {
        List<String> ranges = ahead.stream()
                .map(range -> range.order() + ":" + range.untilOffset() + ":" + range.throughKey() + ":" + range.mark())
                .toList();
        return new FlatJson()
                .put("stream", stream)
                .put("partition", partition)
                .put("epoch", epoch)
                .put("offset", offset)
                .put("mark", mark)
                .put("ahead", ranges)
                .put("filled", filled)
                .put("emptied", emptied)
                .put("wrote_at", wroteAtMillis)
                .toString();
    }

    static Bookmark parse(String body) {
        FlatJson json = FlatJson.parse(body);
        List<Ahead> ranges = json.texts("ahead").stream()
                .map(text -> text.split(":", 4))
                .map(parts -> new Ahead(parts[0], Long.parseLong(parts[1]), parts[2], parts[3]))
                .toList();
        return new Bookmark(
                json.text("partition"),
                json.number("epoch"),
                json.number("offset"),
                json.text("mark"),
                ranges,
                json.texts("filled"),
                json.texts("emptied"),
                json.number("wrote_at"));
    }
}
