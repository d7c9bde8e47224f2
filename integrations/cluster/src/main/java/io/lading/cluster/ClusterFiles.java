package io.lading.cluster;

import static java.util.Objects.requireNonNull;

import io.lading.LadingException;
import io.lading.Message;
import io.lading.RefusedException;
import io.lading.internal.ledger.Fingerprint;
import io.lading.internal.load.context.LoadContext;
import io.lading.internal.load.prepare.PartOpener;
import io.lading.internal.source.file.DecompressedFile;
import io.lading.internal.source.file.InputResolver;
import io.lading.internal.source.file.SkippedFiles;
import io.lading.internal.source.file.ZipArchives;
import io.lading.spi.FileSplit;
import io.lading.spi.InputFile;
import io.lading.spi.RowReader;
import io.lading.spi.SourcePart;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Files that tasks read by themselves. Each is one partition, or several if it is large and its format can be split.
 */
final class ClusterFiles implements PartitionedInput {
    private static final long SPLIT_BYTES = 64 << 20;

    private final SerializableOptions options;
    private final Function<List<byte[]>, PacketDataset> parallelize;

    private final Map<SourcePart, List<Message>> notes = new HashMap<>();
    private final Map<List<Object>, List<FileSplit>> splits = new HashMap<>();

    /**
     * How to find a file, and to know that it is the same one.
     *
     * @param start a hash of its first bytes
     */
    private record FileLocation(String address, long size, String start) implements Serializable {
        static FileLocation of(InputFile file) {
            return new FileLocation(
                    requireNonNull(file.address()),
                    file.size(),
                    Fingerprint.of(DecompressedFile.of(file).start()));
        }
    }

    /** @param split null for the whole file */
    private record FilePartition(
            int file,
            String address,
            long size,
            String fingerprint,
            @Nullable FileSplit split) implements Serializable {
        RowReader open(SerializableOptions options, PartOpener opener) {
            InputFile found = find(options, address, size);
            found.expectFingerprint(fingerprint);
            RowReader rows = opener.open(found, options.job());
            return split == null ? rows : rows.within(split);
        }
    }

    private record FileSplits(List<FileSplit> splits, List<Message> notes) implements Serializable {}

    ClusterFiles(SerializableOptions options, Function<List<byte[]>, PacketDataset> parallelize) {
        this.options = options;
        this.parallelize = parallelize;
    }

    private static InputFile find(SerializableOptions options, String address, long size) {
        RefusedException notPlain = new RefusedException(address + " is no plain file.");
        Supplier<Path> noScratch = () -> {
            throw notPlain;
        };
        List<InputFile> found =
                InputResolver.of(options.job(address), InputStream.nullInputStream(), noScratch, new SkippedFiles());
        if (found.stream().anyMatch(ZipArchives::isMember)) {
            throw notPlain;
        }
        if (found.size() != 1 || found.get(0).size() != size) {
            throw new RefusedException(address + " has changed, or is not the same file on every machine.");
        }
        return found.get(0);
    }

    /** The tasks also take each file's fingerprint, so that the driver need not read it. */
    @Override
    public @Nullable Message prepare(LoadContext context) {
        Optional<SourcePart> spooled = context.files().stream()
                .filter(part -> !(part instanceof InputFile) || part.address() == null)
                .findFirst();
        if (spooled.isPresent()) {
            return Message.of("Only this process can read ", spooled.get().name(), ".");
        }
        List<InputFile> files = asFiles(context);
        List<byte[]> results =
                runForEach(files.stream().map(FileLocation::of).toList(), FileLocation.class, (given, location) -> {
                    InputFile file = find(given, location.address(), location.size());
                    if (!FileLocation.of(file).start().equals(location.start())) {
                        throw new RefusedException(location.address() + " is not the same file on every machine.");
                    }
                    return file.fingerprint();
                });
        List<String> fingerprints;
        try {
            fingerprints = results.stream()
                    .map(result -> TaskResult.open(result, String.class))
                    .toList();
        } catch (LadingException e) {
            return Message.of("The cluster cannot read every file: ", e.message());
        }
        for (int file = 0; file < files.size(); file++) {
            files.get(file).expectFingerprint(fingerprints.get(file));
        }
        return null;
    }

    @Override
    public PacketDataset read(LoadContext context, PartOpener opener, Reader reader) {
        List<InputFile> files = asFiles(context);
        int chunkBytes = context.job().tuning().chunkBytes();
        findSplits(files, opener, chunkBytes > 0 ? 8L * chunkBytes : SPLIT_BYTES);
        List<byte[]> partitions = new ArrayList<>();
        for (int number = 0; number < files.size(); number++) {
            InputFile file = files.get(number);
            List<FileSplit> found = splits.getOrDefault(List.of(file, opener), List.of());
            if (found.isEmpty()) {
                partitions.add(RowPacket.ofObject(partition(number, file, null)));
            }
            for (FileSplit split : found) {
                partitions.add(RowPacket.ofObject(partition(number, file, split)));
            }
        }
        SerializableOptions given = options;
        return parallelize.apply(partitions).map((number, packets) -> {
            FilePartition partition = RowPacket.object(requireNonNull(packets.next()), FilePartition.class);
            return reader.read(number, partition.file(), () -> partition.open(given, opener));
        });
    }

    /** {@link #prepare} has declined any other part. */
    private static List<InputFile> asFiles(LoadContext context) {
        return context.files().stream().map(InputFile.class::cast).toList();
    }

    private static FilePartition partition(int number, InputFile file, @Nullable FileSplit split) {
        return new FilePartition(number, requireNonNull(file.address()), file.size(), file.fingerprint(), split);
    }

    private void findSplits(List<InputFile> files, PartOpener opener, long bytes) {
        List<InputFile> large = files.stream()
                .filter(file -> file.size() > 2 * bytes && !splits.containsKey(List.of(file, opener)))
                .toList();
        List<byte[]> results = runForEach(
                large.stream().map(file -> partition(0, file, null)).toList(),
                FilePartition.class,
                (given, partition) -> {
                    RowReader rows = partition.open(given, opener);
                    return new FileSplits(rows.splits(bytes), rows.notes());
                });
        for (int file = 0; file < large.size(); file++) {
            FileSplits found = TaskResult.open(results.get(file), FileSplits.class);
            splits.put(List.of(large.get(file), opener), found.splits());
            if (!found.splits().isEmpty()) {
                notes.put(large.get(file), found.notes());
            }
        }
    }

    private interface FileTask<T> extends Serializable {
        Serializable run(SerializableOptions options, T item);
    }

    private <T extends Serializable> List<byte[]> runForEach(List<T> items, Class<T> type, FileTask<T> task) {
        // A copy, since the task must not capture this object.
        SerializableOptions given = options;
        if (items.isEmpty()) {
            return List.of();
        }
        return parallelize
                .apply(items.stream().map(RowPacket::ofObject).toList())
                .map((number, packets) -> PacketIterator.of(List.of(TaskResult.guard(() ->
                        TaskResult.of(task.run(given, RowPacket.object(requireNonNull(packets.next()), type)))))))
                .fetchAll();
    }

    @Override
    public boolean numbersRowsPerPartition() {
        return false;
    }

    @Override
    public @Nullable List<Message> notes(SourcePart file) {
        return notes.get(file);
    }
}
