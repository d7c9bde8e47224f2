package io.lading.internal.stream.offset;

import io.lading.internal.ledger.FlatJson;
import io.lading.stream.ResumeOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where one partition of a stream stands.
 *
 * @param epoch raised by each writer that takes the partition over
 * @param offset where to read on; -1 if nothing is in yet
 * @param ahead rows past the offset that are in already
 * @param tables those that it has written to
 */
public record StreamOffset(
        String partition,
        long epoch,
        long offset,
        String mark,
        List<Ahead> ahead,
        List<WrittenTable> tables,
        LastCommit commit,
        StreamInput input) {
    private static final int EPOCHS_PER_MILLISECOND = 1000;

    /**
     * A backlog that was committed in key order: of the events before an offset, the rows up to a key.
     *
     * @param order a hash of the table's name and its key's types
     * @param throughKey a sort key, in hex
     * @param mark that of the last of those events
     */
    public record Ahead(String order, long untilOffset, String throughKey, String mark) {}

    public static StreamOffset start(String partition) {
        return new StreamOffset(partition, 0, -1, "", List.of(), List.of(), LastCommit.NONE, StreamInput.UNKNOWN);
    }

    /**
     * The epoch follows the clock and has a random part. A count would be given out twice after a server lost a takeover,
     * or after the entry was erased.
     */
    public StreamOffset takenOver() {
        long next = Math.max(epoch + 1, System.currentTimeMillis() * EPOCHS_PER_MILLISECOND)
                + ThreadLocalRandom.current().nextInt(EPOCHS_PER_MILLISECOND);
        return new StreamOffset(partition, next, offset, mark, ahead, tables, commit, input);
    }

    public ResumeOffset resumeOffset() {
        return new ResumeOffset(offset, mark);
    }

    /** Back at the partition's beginning. */
    public StreamOffset restarted() {
        return new StreamOffset(partition, epoch, -1, "", List.of(), List.of(), commit, input);
    }

    public StreamOffset at(long nextOffset, String nextMark) {
        List<Ahead> left =
                ahead.stream().filter(range -> range.untilOffset() > nextOffset).toList();
        return new StreamOffset(partition, epoch, nextOffset, nextMark, left, tables, commit, input);
    }

    public StreamOffset with(Ahead further) {
        List<Ahead> ranges = new ArrayList<>(ahead);
        ranges.removeIf(range -> range.order().equals(further.order())
                && range.untilOffset() <= further.untilOffset()
                && range.throughKey().compareTo(further.throughKey()) <= 0);
        ranges.add(further);
        return new StreamOffset(partition, epoch, offset, mark, List.copyOf(ranges), tables, commit, input);
    }

    public StreamOffset withNothingAhead() {
        return new StreamOffset(partition, epoch, offset, mark, List.of(), tables, commit, input);
    }

    public StreamOffset with(WrittenTable table) {
        List<WrittenTable> all = new ArrayList<>(tables);
        if (table(table.name()) == null) {
            all.add(table);
        }
        all.replaceAll(other -> other.name().equals(table.name()) ? table : other);
        return new StreamOffset(partition, epoch, offset, mark, ahead, List.copyOf(all), commit, input);
    }

    /** As if the partition had never written to these tables. */
    public StreamOffset without(List<String> names) {
        List<WrittenTable> others =
                tables.stream().filter(table -> !names.contains(table.name())).toList();
        return new StreamOffset(partition, epoch, offset, mark, ahead, others, commit, input);
    }

    public StreamOffset with(LastCommit later) {
        return new StreamOffset(partition, epoch, offset, mark, ahead, tables, later, input);
    }

    public StreamOffset with(StreamInput other) {
        return new StreamOffset(partition, epoch, offset, mark, ahead, tables, commit, other);
    }

    public @Nullable WrittenTable table(String name) {
        return tables.stream()
                .filter(table -> table.name().equals(name))
                .findFirst()
                .orElse(null);
    }

    /** The tables that held rows when the partition last wrote to them. */
    public List<String> filled() {
        return names(true);
    }

    /** Those that held none. */
    public List<String> emptied() {
        return names(false);
    }

    private List<String> names(boolean filled) {
        return tables.stream()
                .filter(table -> table.filled() == filled)
                .map(WrittenTable::name)
                .toList();
    }

    /** When it last wrote to any table, by the writer's clock. */
    public long wroteAtMillis() {
        return tables.stream().mapToLong(WrittenTable::wroteAtMillis).max().orElse(0);
    }

    /** Whether the same events are in, whoever holds the partition. */
    public boolean hasSameProgress(StreamOffset other) {
        return commit.equals(other.commit) && offset == other.offset && mark.equals(other.mark);
    }

    String body(String stream) {
        List<String> ranges = ahead.stream()
                .map(range -> range.order() + ":" + range.untilOffset() + ":" + range.throughKey() + ":" + range.mark())
                .toList();
        FlatJson json = new FlatJson()
                .put("stream", stream)
                .put("partition", partition)
                .put("epoch", epoch)
                .put("offset", offset)
                .put("mark", mark)
                .put("ahead", ranges)
                .put("filled", filled())
                .put("emptied", emptied())
                .put("wrote_at", wroteAtMillis())
                .put("tables", tables.stream().map(WrittenTable::json).toList());
        commit.writeTo(json);
        input.writeTo(json);
        return json.toString();
    }

    static StreamOffset parse(String body) {
        FlatJson json = FlatJson.parse(body);
        List<Ahead> ranges = json.texts("ahead").stream()
                .map(text -> text.split(":", 4))
                .map(parts -> new Ahead(parts[0], Long.parseLong(parts[1]), parts[2], parts[3]))
                .toList();
        return new StreamOffset(
                json.text("partition"),
                json.number("epoch"),
                json.number("offset"),
                json.text("mark"),
                ranges,
                parseTables(json),
                LastCommit.parse(json),
                StreamInput.parse(json));
    }

    private static List<WrittenTable> parseTables(FlatJson json) {
        List<String> filled = json.texts("filled");
        if (json.textOrNull("commit") != null) {
            return json.texts("tables").stream()
                    .map(text -> WrittenTable.parse(text, filled))
                    .toList();
        }
        // An entry of the first release has only the tables' names.
        return Stream.concat(filled.stream(), json.texts("emptied").stream())
                .map(name -> new WrittenTable(name, filled.contains(name), json.number("wrote_at"), null, 0))
                .toList();
    }
}
