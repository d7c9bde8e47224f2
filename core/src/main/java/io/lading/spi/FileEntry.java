package io.lading.spi;

import io.lading.LadingException;
import io.lading.RefusedException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.SeekableByteChannel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A path on this machine or in another {@link FileSystemProvider}. Like a {@link java.nio.file.Path}, it need not exist. Any
 * method may throw a {@link LadingException} that names the cause.
 */
public interface FileEntry {
    /** The failure to throw when a file is no longer what it was at the start of the load. */
    static LadingException changed(String name) {
        return new RefusedException(
                name + " changed while it was being read. Load it when nothing writes to it any more.");
    }

    /** The whole path, as the user would type it. */
    String name();

    /** The path's last part; empty for a root. */
    String fileName();

    /** Where it is, whatever the working folder. */
    String address();

    /** The same for all paths that lead to one file or folder. */
    default String identity() throws IOException {
        return address();
    }

    /** The path of that name in this folder, without looking whether it exists. */
    FileEntry child(String fileName);

    /** Null for a root. */
    @Nullable
    FileEntry parent();

    /** False if it is missing. In a store such as S3, a path can be both a file and a folder. */
    boolean isFile();

    /** False if it is missing. */
    boolean isFolder();

    /** Whether it is a symbolic link, which {@code **} in a glob does not follow. */
    default boolean isLink() {
        return false;
    }

    /** The files and folders in this folder, in any order. */
    List<FileEntry> children() throws IOException;

    /** Says that this folder is about to be listed, and if {@code deep} all below it, so a store can start early. */
    default void expectListing(boolean deep) {}

    /** Says that this file will be read after those of which the same was said before. */
    default void expectReading() {}

    /** The file's size when it was first looked at. Fails if it is missing. */
    long size() throws IOException;

    /** Must not end before {@link #size()} bytes, unless the file has changed. */
    InputStream open() throws IOException;

    /** Reading fails if the file has changed since it was first looked at. */
    SeekableByteChannel openChannel() throws IOException;
}
