package io.lading.internal.input;

import com.dynatrace.hash4j.hashing.HashValues;
import com.dynatrace.hash4j.hashing.Hashing;
import io.lading.RefusedException;
import io.lading.internal.input.compression.Compression;
import io.lading.internal.input.compression.ZipMember;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Treats a zip archive as a folder. */
public final class Archives {
    private Archives() {}

    /** The files, with each zip archive replaced by the data files in it. */
    public static List<InputFile> expand(List<InputFile> files) {
        List<InputFile> expanded = new ArrayList<>();
        for (InputFile file : files) {
            expanded.addAll(file.rows() == null && isArchive(file) ? members(file) : List.of(file));
        }
        return List.copyOf(expanded);
    }

    private static boolean isArchive(InputFile file) {
        // A look into each of many remote files would cost a request each.
        boolean remote = file.folder() == null && file.address() != null;
        return (!remote || file.name().toLowerCase(Locale.ROOT).endsWith(".zip"))
                && Signature.ZIP.equals(Signature.of(file, Content.start(file.name(), file.open())));
    }

    private static List<InputFile> members(InputFile archive) {
        List<ZipMember> data;
        try (SeekableByteChannel channel = archive.openChannel()) {
            data = ZipMember.list(archive.name(), channel).stream()
                    .filter(member -> isData(member.path()))
                    .toList();
        } catch (IOException e) {
            throw Inputs.failure(archive.name(), e);
        }
        if (data.isEmpty()) {
            throw new RefusedException(archive.name() + " is a zip archive with no data file in it.");
        }
        return data.stream()
                .<InputFile>map(member -> new Member(archive, member, data.size() == 1))
                .toList();
    }

    /** Leaves out what a folder would, and so {@code __MACOSX} too. */
    private static boolean isData(String path) {
        for (String part : path.split("/", -1)) {
            boolean dotFile = part.startsWith(".") && !part.equals(".") && !part.equals("..");
            if (dotFile || (part.startsWith("_") && !Partitions.isPartition(part))) {
                return false;
            }
        }
        return true;
    }

    /** @param alone whether the archive holds no other data, and so lends it its name */
    record Member(InputFile archive, ZipMember member, boolean alone) implements InputFile {
        @Override
        public String name() {
            return archive.name() + "/" + member.path();
        }

        @Override
        public @Nullable String tableName() {
            String fileName = member.path().substring(member.path().lastIndexOf('/') + 1);
            return alone
                    ? archive.tableName()
                    : Compression.unpackedName(fileName).replaceFirst("\\.[A-Za-z]\\w*$", "");
        }

        @Override
        public @Nullable String address() {
            return archive.address() == null ? null : archive.address() + "/" + member.path();
        }

        @Override
        public Map<String, @Nullable String> partition() {
            Map<String, @Nullable String> partition = archive.partition();
            String[] parts = member.path().split("/", -1);
            for (int i = 0; i < parts.length - 1; i++) {
                partition = Partitions.within(partition, parts[i]);
            }
            return partition;
        }

        @Override
        public SeekableByteChannel openChannel() {
            throw new RefusedException(name() + " can be read only from its start. Unpack the archive first.");
        }

        @Override
        public @Nullable Path folder() {
            return archive.folder();
        }

        @Override
        public long size() {
            return member.size();
        }

        @Override
        public InputStream open() {
            try {
                return member.open(name(), archive.openChannel());
            } catch (IOException e) {
                throw Inputs.failure(name(), e);
            }
        }

        @Override
        public String fingerprint() {
            return HashValues.toHexString(Hashing.xxh3_128().hashCharsTo128Bits(archive.fingerprint() + member.path()));
        }
    }
}
