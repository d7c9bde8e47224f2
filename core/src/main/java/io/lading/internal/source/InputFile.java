package io.lading.internal.source;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One file of a load, which can be read any number of times. */
public interface InputFile {
    /** The name that the user knows it by. */
    String name();

    /** The file's name without extensions; null for a spooled stream. */
    default @Nullable String tableName() {
        return null;
    }

    /** Where it is, whatever the working folder; null for a spooled stream. */
    default @Nullable String address() {
        return null;
    }

    /** The {@code key=value} folders that end the name the user gave or lie below it, outermost first; NULL is null. */
    default Map<String, @Nullable String> partition() {
        return Map.of();
    }

    /** Its rows, if a program made it and there is no format to detect. */
    default @Nullable RowReader rows() {
        return null;
    }

    /** Its bytes in any order, for formats that start at their end. Several may be open at once. */
    SeekableByteChannel openChannel();

    /** Its last so many bytes, or all if it has fewer. */
    default byte[] lastBytes(int count) {
        try (SeekableByteChannel channel = openChannel()) {
            channel.position(Math.max(0, channel.size() - count));
            return Channels.newInputStream(channel).readAllBytes();
        } catch (IOException e) {
            throw Inputs.failure(name(), e);
        }
    }

    /** The absolute folder that holds it; null for a spooled stream, or a file that is not on this machine. */
    default @Nullable Path folder() {
        return null;
    }

    /** Whether it came through a pipe, which ends in the same way whether its writer finished or died. */
    default boolean isPiped() {
        return false;
    }

    long size();

    /** Its bytes. Reading to the end fails if they are not those of an earlier complete read. */
    InputStream open();

    /** A 128-bit hash of its content, in hex. Free after a complete read. */
    String fingerprint();

    /** Takes the fingerprint that another process found, which a complete read must then bear out. */
    default void expectFingerprint(String fingerprint) {}
}
