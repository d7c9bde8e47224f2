package io.lading.internal.spread;

import io.lading.internal.input.RowSource;
import io.lading.internal.row.Input;
import io.lading.internal.schema.Feed;
import java.io.Serializable;
import java.time.Instant;
import java.time.zone.ZoneRules;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** An {@link Input} without its files, for a JVM that opens one of them. */
record Feeding(List<List<Feed>> feeds, Instant now, ZoneRules zone) implements Serializable {
    static Feeding of(Input input) {
        return new Feeding(
                IntStream.range(0, input.feeds().size())
                        .mapToObj(file -> feeds(input, file))
                        .toList(),
                input.now(),
                input.zone());
    }

    /** Another JVM knows a file by its address, and {@code @file} is the name that the user gave. */
    private static List<Feed> feeds(Input input, int file) {
        List<Feed> feeds = input.feeds().get(file);
        return feeds.stream().noneMatch(feed -> feed.kind() == Feed.Kind.FILE)
                ? List.copyOf(feeds)
                : feeds.stream()
                        .map(feed -> feed.kind() == Feed.Kind.FILE
                                ? new Feed(feed.column(), Feed.Kind.CONSTANT, -1, input.fileName(file))
                                : feed)
                        .toList();
    }

    /** An input in which {@code source} stands in each of so many places. */
    Input input(int file, RowSource source, int places) {
        return new Input(Collections.nCopies(places, source), Collections.nCopies(places, feeds.get(file)), now, zone);
    }
}
