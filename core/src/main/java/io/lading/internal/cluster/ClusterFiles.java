package io.lading.internal.cluster;

import static java.util.Objects.requireNonNull;

import io.lading.LadingException;
import io.lading.Message;
import io.lading.Options;
import io.lading.RefusedException;
import io.lading.internal.ledger.Fingerprint;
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

/** Files that the cluster reads by itself: each a share, or several if it is large and its format allows. */
public final class ClusterFiles implements ClusterSource {
    private static final long STRETCH_BYTES = 64 << 20;

    private final SerializableOptions orders;
    private final Function<List<byte[]>, PacketDataset> dealer;
    private final long stretchBytes;
    private final Map<SourcePart, List<Message>> notes = new HashMap<>();
    private final Map<List<Object>, List<FileSplit>> stretches = new HashMap<>();

    /**
     * How to find a file, and to know that it is the same one.
     *
     * @param start a hash of its first bytes
     */
    private record Whereabouts(String address, long size, String start) implements Serializable {
        static Whereabouts of(InputFile file) {
            return new Whereabouts(
                    requireNonNull(file.address()),
                    file.size(),
                    Fingerprint.of(DecompressedFile.of(file).start()));
        }
    }

    /** @param stretch null for the whole file */
    private record Share(
            int file,
            String address,
            long size,
            String fingerprint,
            @Nullable FileSplit stretch) implements Serializable {
        RowReader open(SerializableOptions orders, PartOpener opening) {
            InputFile found = find(orders, address, size);
            found.expectFingerprint(fingerprint);
            RowReader source = opening.open(found, orders.job());
            return stretch == null ? source : source.within(stretch);
        }
    }

    private record Cuts(List<FileSplit> stretches, List<Message> notes) implements Serializable {}

    /** Reads by a job's options, on a cluster whose {@code dealer} makes a share of each parcel. */
    public ClusterFiles(Options options, Function<List<byte[]>, PacketDataset> dealer) {
        orders = SerializableOptions.of(options);
        this.dealer = dealer;
        int chunkBytes = orders.job().tuning().chunkBytes();
        stretchBytes = chunkBytes > 0 ? 8L * chunkBytes : STRETCH_BYTES;
    }

    private static InputFile find(SerializableOptions orders, String address, long size) {
        RefusedException notPlain = new RefusedException(address + " is no plain file.");
        Supplier<Path> noScratch = () -> {
            throw notPlain;
        };
        List<InputFile> found =
                InputResolver.of(orders.job(address), InputStream.nullInputStream(), noScratch, new SkippedFiles());
        if (found.stream().anyMatch(ZipArchives::isMember)) {
            throw notPlain;
        }
        if (found.size() != 1 || found.get(0).size() != size) {
            throw new RefusedException(address + " has changed, or is not the same file on every machine.");
        }
        return found.get(0);
    }

    /** The cluster also takes each file's fingerprint, so that this JVM need not read it. */
    @Override
    public @Nullable String reach(List<SourcePart> parts) {
        Optional<SourcePart> spooled = parts.stream()
                .filter(part -> !(part instanceof InputFile) || part.address() == null)
                .findFirst();
        if (spooled.isPresent()) {
            return "Only this process can read " + spooled.get().name() + ".";
        }
        List<InputFile> files = asFiles(parts);
        List<byte[]> replies =
                each(orders, files.stream().map(Whereabouts::of).toList(), Whereabouts.class, (given, where) -> {
                    InputFile file = find(given, where.address(), where.size());
                    if (!Whereabouts.of(file).start().equals(where.start())) {
                        throw new RefusedException(where.address() + " is not the same file on every machine.");
                    }
                    return file.fingerprint();
                });
        List<String> fingerprints;
        try {
            fingerprints = replies.stream()
                    .map(reply -> TaskResult.open(reply, String.class))
                    .toList();
        } catch (LadingException e) {
            return "The cluster cannot read every file: " + e.getMessage();
        }
        for (int file = 0; file < files.size(); file++) {
            files.get(file).expectFingerprint(fingerprints.get(file));
        }
        return null;
    }

    @Override
    public PacketDataset read(List<SourcePart> parts, PartOpener opening, Reader reader) {
        List<InputFile> files = asFiles(parts);
        cut(files, opening);
        List<byte[]> shares = new ArrayList<>();
        for (int number = 0; number < files.size(); number++) {
            InputFile file = files.get(number);
            List<FileSplit> cuts = stretches.getOrDefault(List.of(file, opening), List.of());
            if (cuts.isEmpty()) {
                shares.add(RowPacket.ofObject(share(number, file, null)));
            }
            for (FileSplit stretch : cuts) {
                shares.add(RowPacket.ofObject(share(number, file, stretch)));
            }
        }
        SerializableOptions given = orders;
        return dealer.apply(shares).map((number, parcels) -> {
            Share share = RowPacket.object(requireNonNull(parcels.next()), Share.class);
            return reader.read(number, share.file(), () -> share.open(given, opening));
        });
    }

    /** {@link #reach} has declined any other part. */
    private static List<InputFile> asFiles(List<SourcePart> parts) {
        return parts.stream().map(InputFile.class::cast).toList();
    }

    private static Share share(int number, InputFile file, @Nullable FileSplit stretch) {
        return new Share(number, requireNonNull(file.address()), file.size(), file.fingerprint(), stretch);
    }

    private void cut(List<InputFile> files, PartOpener opening) {
        long bytes = stretchBytes;
        List<InputFile> large = files.stream()
                .filter(file -> file.size() > 2 * bytes && !stretches.containsKey(List.of(file, opening)))
                .toList();
        List<byte[]> replies =
                each(orders, large.stream().map(file -> share(0, file, null)).toList(), Share.class, (given, share) -> {
                    RowReader source = share.open(given, opening);
                    return new Cuts(source.splits(bytes), source.notes());
                });
        for (int file = 0; file < large.size(); file++) {
            Cuts cuts = TaskResult.open(replies.get(file), Cuts.class);
            stretches.put(List.of(large.get(file), opening), cuts.stretches());
            if (!cuts.stretches().isEmpty()) {
                notes.put(large.get(file), cuts.notes());
            }
        }
    }

    private interface Errand<T> extends Serializable {
        Serializable run(SerializableOptions orders, T item);
    }

    private <T extends Serializable> List<byte[]> each(
            SerializableOptions given, List<T> items, Class<T> type, Errand<T> errand) {
        if (items.isEmpty()) {
            return List.of();
        }
        return dealer.apply(items.stream().map(RowPacket::ofObject).toList())
                .map((number, parcels) -> PacketIterator.of(List.of(TaskResult.guard(() ->
                        TaskResult.of(errand.run(given, RowPacket.object(requireNonNull(parcels.next()), type)))))))
                .fetchAll();
    }

    @Override
    public boolean numbersEachShare() {
        return false;
    }

    @Override
    public @Nullable List<Message> notes(SourcePart file) {
        return notes.get(file);
    }
}
