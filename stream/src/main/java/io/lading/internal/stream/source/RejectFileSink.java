package io.lading.internal.stream.source;

import static java.util.Objects.requireNonNull;

import io.lading.internal.ledger.Fingerprint;
import io.lading.internal.rejects.RejectLog;
import io.lading.internal.rejects.RejectedLines;
import io.lading.internal.stream.writer.StreamJob;
import io.lading.stream.RejectSink;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts a stream's bad lines into its rejects folder. */
final class RejectFileSink implements RejectSink {
    private final StreamJob job;
    private final @Nullable Path given;
    private volatile @Nullable RejectedLines folder;

    /** @param given null for a folder of the stream's own */
    RejectFileSink(StreamJob job, @Nullable Path given, LineInput input) {
        this.job = job;
        this.given = given;
        if (given != null) {
            RejectedLines.requireSuitable(given, input.path());
        }
    }

    /** Drops what an earlier run kept of an input past a line, and did not commit. */
    void resume(String partition, long line) {
        RejectedLines chosen = folder;
        if (chosen == null) {
            String own = "stream-" + Fingerprint.of(job.target().name() + " " + id(partition));
            chosen = new RejectedLines(given != null ? given : Path.of(RejectLog.DEFAULT_PARENT, own));
            folder = chosen;
        }
        chosen.resume(id(partition), line);
    }

    @Override
    public void keep(List<Refused> events) {
        requireNonNull(folder)
                .add(
                        id(events.get(0).origin().partition()),
                        events.stream().map(Refused::reject).toList(),
                        events.stream()
                                .map(event -> requireNonNull(((LineOrigin) event.origin()).text())
                                        .bytes())
                                .toList());
    }

    Path path() {
        return requireNonNull(folder).path();
    }

    private String id(String partition) {
        return Fingerprint.of(job.name() + " " + partition);
    }
}
