package io.lading.internal.stream.writer;

import io.lading.Reject;
import io.lading.internal.rejects.RejectLog;
import io.lading.stream.EventPosition;
import io.lading.stream.RejectSink;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongSupplier;

/** A stream's bad events: their budget, and the way to their sink. */
final class Rejects {
    private final long budget;
    private final RejectSink sink;
    private final LongSupplier committed;
    private final List<Reject> first = new CopyOnWriteArrayList<>();

    /** A transaction that is tried again must not hand them over again. */
    private final Set<EventPosition> keptUncommitted = Collections.newSetFromMap(new IdentityHashMap<>());

    /** @param committed how many the books hold, which falls if the server loses commits */
    Rejects(long budget, RejectSink sink, LongSupplier committed) {
        this.committed = committed;
        this.budget = budget;
        this.sink = sink;
    }

    long room() {
        return budget - committed.getAsLong();
    }

    void keep(List<RejectSink.Refused> events) {
        List<RejectSink.Refused> fresh = events.stream()
                .filter(event -> !keptUncommitted.contains(event.origin()))
                .toList();
        if (!fresh.isEmpty()) {
            sink.keep(fresh);
            fresh.forEach(event -> keptUncommitted.add(event.origin()));
        }
    }

    /** It is called before the books count them. */
    void committed(List<RejectSink.Refused> events) {
        while (first.size() > committed.getAsLong()) {
            first.remove(first.size() - 1);
        }
        for (RejectSink.Refused event : events) {
            keptUncommitted.remove(event.origin());
            if (first.size() < RejectLog.SHOWN) {
                first.add(event.reject());
            }
        }
    }

    List<Reject> first() {
        return first.stream().limit(committed.getAsLong()).toList();
    }
}
