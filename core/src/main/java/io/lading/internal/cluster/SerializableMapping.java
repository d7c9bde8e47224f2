package io.lading.internal.cluster;

import io.lading.internal.mapping.ColumnSource;
import io.lading.internal.row.MappedInput;
import io.lading.spi.RowReader;
import java.io.Serializable;
import java.time.Instant;
import java.time.zone.ZoneRules;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** An {@link MappedInput} without its files, for a JVM that opens one of them. */
record SerializableMapping(List<List<ColumnSource>> feeds, Instant now, ZoneRules zone) implements Serializable {
    static SerializableMapping of(MappedInput input) {
        return new SerializableMapping(
                IntStream.range(0, input.feeds().size())
                        .mapToObj(file -> feeds(input, file))
                        .toList(),
                input.now(),
                input.zone());
    }

    /** Another JVM knows a file by its address, and {@code @file} is the name that the user gave. */
    private static List<ColumnSource> feeds(MappedInput input, int file) {
        List<ColumnSource> feeds = input.feeds().get(file);
        return feeds.stream().noneMatch(feed -> feed.kind() == ColumnSource.Kind.FILE)
                ? List.copyOf(feeds)
                : feeds.stream()
                        .map(feed -> feed.kind() == ColumnSource.Kind.FILE
                                ? new ColumnSource(feed.column(), ColumnSource.Kind.CONSTANT, -1, input.fileName(file))
                                : feed)
                        .toList();
    }

    /** An input in which {@code source} stands in each of so many places. */
    MappedInput input(int file, RowReader source, int places) {
        return new MappedInput(
                Collections.nCopies(places, source), Collections.nCopies(places, feeds.get(file)), now, zone);
    }
}
