package io.lading.internal.row;

import io.lading.Message;
import io.lading.Profile;
import io.lading.internal.stats.StatsCollector;
import io.lading.internal.value.ColumnCodec;
import io.lading.spi.RowReader;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a pass saw, beyond the rows themselves. */
public final class PassCounts implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Map<String, Long> nullWords = new TreeMap<>();
    private final Map<String, Long> rounded = new TreeMap<>();
    private final Map<String, Long> shortened = new TreeMap<>();
    private final Map<String, List<Message>> notesByPart = new HashMap<>();
    private final Set<Message> otherNotes = new LinkedHashSet<>();
    private boolean keysExact = true;
    private transient @Nullable StatsCollector collector;

    void count(String column, ColumnCodec.Outcome outcome) {
        Map<String, Long> counts = outcome == ColumnCodec.Outcome.ROUNDED
                ? rounded
                : outcome == ColumnCodec.Outcome.SHORTENED ? shortened : nullWords;
        counts.merge(column, 1L, Long::sum);
    }

    public void note(String sentence) {
        otherNotes.add(Message.of(sentence));
    }

    void sawInexactKey() {
        keysExact = false;
    }

    boolean isEmpty() {
        return keysExact && nullWords.isEmpty() && rounded.isEmpty() && shortened.isEmpty();
    }

    public void add(PassCounts other) {
        other.nullWords.forEach((column, count) -> nullWords.merge(column, count, Long::sum));
        other.rounded.forEach((column, count) -> rounded.merge(column, count, Long::sum));
        other.shortened.forEach((column, count) -> shortened.merge(column, count, Long::sum));
        otherNotes.addAll(other.otherNotes);
        keysExact &= other.keysExact;
    }

    /** Keeps the notes on a part that another JVM has read. */
    public void keepNotes(String part, List<Message> notes) {
        notesByPart.put(part, notes);
    }

    /** Sentences on what the pass skipped in a part. */
    public List<Message> notesOn(RowReader reader) {
        return notesByPart.getOrDefault(reader.part().name(), reader.notes());
    }

    void keepStatistics(@Nullable StatsCollector finished) {
        collector = finished;
    }

    /** The columns' statistics; null unless a pass that took them has reached its end. */
    public @Nullable Profile profile() {
        return collector == null ? null : collector.profile();
    }

    /** Whether keys that the server holds equal are sure to have equal sort keys. */
    public boolean keysExact() {
        return keysExact;
    }

    public List<Message> notes() {
        List<Message> notes = new ArrayList<>(otherNotes);
        nullWords.forEach((column, count) -> notes.add(
                Message.of("Column \"" + column + "\": " + values(count) + " such as NULL, NA or N/A read as NULL.")));
        rounded.forEach(
                (column, count) -> notes.add(Message.of("Column \"" + column + "\": " + values(count) + " rounded.")));
        shortened.forEach((column, count) -> notes.add(Message.of(
                "Column \"" + column + "\": " + values(count) + " lost a part of the date or time, as asked.")));
        return notes;
    }

    private static String values(long count) {
        return count + (count == 1 ? " value" : " values");
    }
}
