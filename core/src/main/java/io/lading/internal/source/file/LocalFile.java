package io.lading.internal.source.file;

import io.lading.spi.FileEntry;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A file or folder on this machine. */
final class LocalFile implements FileEntry {
    private final Path path;
    private @Nullable BasicFileAttributes firstSeen;
    private volatile boolean wasReadOutOfOrder;

    LocalFile(Path path) {
        this.path = path;
    }

    Path absolute() {
        return path.toAbsolutePath().normalize();
    }

    @Override
    public String name() {
        return path.toString();
    }

    @Override
    public String fileName() {
        return Objects.toString(path.getFileName(), "");
    }

    @Override
    public String address() {
        return absolute().toString();
    }

    /** As a URI, which keeps apart names that are not valid text. */
    @Override
    public String identity() throws IOException {
        return path.toRealPath().toUri().toString();
    }

    @Override
    public FileEntry child(String fileName) {
        return new LocalFile(path.resolve(fileName));
    }

    @Override
    public @Nullable FileEntry parent() {
        Path parent = absolute().getParent();
        return parent == null ? null : new LocalFile(parent);
    }

    @Override
    public boolean isFile() {
        return Files.isRegularFile(path);
    }

    @Override
    public boolean isFolder() {
        return Files.isDirectory(path);
    }

    @Override
    public boolean isLink() {
        return Files.isSymbolicLink(path);
    }

    @Override
    public List<FileEntry> children() throws IOException {
        List<FileEntry> children = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
            for (Path entry : entries) {
                // A broken link is kept, so that it is reported and not left out in silence.
                if (Files.isRegularFile(entry) || Files.isDirectory(entry) || !Files.exists(entry)) {
                    children.add(new LocalFile(entry));
                }
            }
        } catch (DirectoryIteratorException e) {
            throw new IOException(e.getMessage(), e);
        }
        return children;
    }

    @Override
    public long size() throws IOException {
        return firstSeen().size();
    }

    private BasicFileAttributes firstSeen() throws IOException {
        if (firstSeen == null) {
            firstSeen = Files.readAttributes(path, BasicFileAttributes.class);
            if (!Files.isReadable(path)) {
                throw new AccessDeniedException(name());
            }
        }
        return firstSeen;
    }

    @Override
    public InputStream open() throws IOException {
        if (wasReadOutOfOrder) {
            requireUnchanged();
        }
        return Files.newInputStream(path);
    }

    @Override
    public SeekableByteChannel openChannel() throws IOException {
        requireUnchanged();
        wasReadOutOfOrder = true;
        return new WatchedChannel();
    }

    private void requireUnchanged() throws IOException {
        BasicFileAttributes then = firstSeen();
        BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
        if (now.size() != then.size()
                || !now.lastModifiedTime().equals(then.lastModifiedTime())
                || !Objects.equals(now.fileKey(), then.fileKey())) {
            throw FileEntry.changed(name());
        }
    }

    /** Bytes read out of order cannot be hashed, so the file's length and time stand in. */
    private final class WatchedChannel extends ReadOnlyChannel {
        private final FileChannel channel;

        WatchedChannel() throws IOException {
            super(firstSeen().size());
            channel = FileChannel.open(path);
        }

        @Override
        protected int readAt(long from, ByteBuffer into) throws IOException {
            int count = channel.read(into, from);
            requireUnchanged();
            return count;
        }

        @Override
        public boolean isOpen() {
            return channel.isOpen();
        }

        @Override
        public void close() throws IOException {
            channel.close();
        }
    }
}
