package io.lading.internal.rejects;

import io.lading.Reject;
import io.lading.spi.RowReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A load's rejects folder: each file's refused rows as they were written, and {@code _reasons.jsonl} with a line for
 * each. A line also says where its row ends, so that the folder can be cut back to what the ledger has committed.
 */
public final class RejectLog {
    /** Under the working folder, this holds a folder for each load that names none. */
    public static final String DEFAULT_PARENT = "lading-rejects";

    /** How many rejects a bill shows. */
    public static final int SHOWN = 10;

    private final RejectsFolder folder;
    private final String loadId;
    private final List<RowReader> sources;
    private final List<Reject> first = new ArrayList<>();

    private boolean claimed;

    public RejectLog(Path folder, String loadId, List<RowReader> sources) {
        this.folder = new RejectsFolder(folder);
        this.loadId = loadId;
        this.sources = sources;
    }

    /** Whether a folder holds rejects. */
    public static boolean isRejectsFolder(Path folder) {
        return new RejectsFolder(folder).holdsRejects()
                || new RejectsFolder(RejectsFolder.abovePartitions(folder)).holdsRejects();
    }

    public Path folder() {
        return folder.path();
    }

    /** The first few that are in the folder. */
    public List<Reject> first() {
        return List.copyOf(first);
    }

    public boolean isEmpty() {
        return first.isEmpty();
    }

    /**
     * Takes the folder up where an earlier attempt at the load left it, keeping its first {@code count} rejects.
     *
     * @return how many of those it holds
     */
    public long resume(long count) {
        first.clear();
        claimed = isOwn();
        AtomicLong seen = new AtomicLong();
        if (claimed) {
            folder.truncateAfterLast((id, reject) -> {
                if (seen.incrementAndGet() > count) {
                    return false;
                }
                remember(reject);
                return true;
            });
        }
        return Math.min(count, seen.get());
    }

    /** Reads back every reject in the folder. */
    public void each(Consumer<Reject> action) {
        try (Stream<String> lines = isEmpty() ? Stream.empty() : folder.reasonLines()) {
            lines.map(line -> ReasonLine.parse(line).reject()).forEach(action);
        } catch (IOException | UncheckedIOException e) {
            throw folder.failure(e);
        }
    }

    /** The rejected rows' lines in ascending order, by source. */
    public Map<String, long[]> lines() {
        Map<String, LongStream.Builder> builders = new HashMap<>();
        each(reject -> builders.computeIfAbsent(reject.source(), source -> LongStream.builder())
                .add(reject.line()));
        Map<String, long[]> sorted = new HashMap<>();
        builders.forEach(
                (source, builder) -> sorted.put(source, builder.build().sorted().toArray()));
        return sorted;
    }

    private boolean isOwn() {
        try (Stream<String> lines = folder.reasonLines()) {
            return lines.limit(1).anyMatch(line -> line.contains("\"load\":\"" + loadId + "\""));
        } catch (IOException | UncheckedIOException e) {
            throw folder.failure(e);
        }
    }

    /** When this returns, they are on disk. */
    public void add(List<RejectedRow> rows) {
        if (rows.isEmpty()) {
            return;
        }
        claim();
        RejectsFolder.Addition addition = folder.addition(loadId);
        for (RejectedRow row : rows) {
            String name = fileName(row.file());
            addition.startFile(name, sources.get(row.file())::rawHeader);
            addition.add(row.reject(), name, row.raw().array());
        }
        addition.write();
        rows.forEach(row -> remember(row.reject()));
    }

    /** Moves another load's rejects into a folder within this one, which a load of this one skips. */
    public void claim() {
        try {
            if (!claimed && folder.holdsRejects()) {
                folder.setAside();
            }
            claimed = true;
        } catch (IOException e) {
            throw folder.failure(e);
        }
    }

    /** Removes this load's rejects, and the folders that were made for them alone. */
    public void discard() {
        resume(0);
        Path parent = folder().toAbsolutePath().getParent();
        if (parent != null
                && parent.endsWith(DEFAULT_PARENT)
                && folder().toFile().delete()) {
            parent.toFile().delete();
        }
    }

    private void remember(Reject reject) {
        if (first.size() < SHOWN) {
            first.add(reject);
        }
    }

    private String fileName(int file) {
        RowReader source = sources.get(file);
        String name = Objects.toString(source.part().tableName(), "input") + "." + source.rawExtension();
        boolean asItIs = sources.size() == 1 && !name.startsWith("_") && !name.startsWith(".");
        return RejectsFolder.partitionFolders(source.part()) + (asItIs ? name : (file + 1) + "-" + name);
    }
}
