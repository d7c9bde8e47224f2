package io.lading.spi;

import io.lading.internal.source.FormatDetection;
import io.lading.internal.source.file.ReadFailure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import org.jspecify.annotations.Nullable;

/** A part whose rows are decoded from bytes, in a format that is given or detected. */
public interface InputFile extends SourcePart {
    @Override
    default RowReader open(ReadRequest request) {
        return FormatDetection.open(this, request);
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
            throw ReadFailure.of(name(), e);
        }
    }

    /** Whether it came through a pipe, which ends in the same way whether its writer finished or died. */
    default boolean isPiped() {
        return false;
    }

    /** Its exact size in bytes. */
    @Override
    long size();

    /** Its bytes. Reading to the end fails if they are not those of an earlier complete read. */
    InputStream open();

    /** A 128-bit hash of its content, in hex. Free after a complete read. */
    @Override
    String fingerprint();

    /** Takes the fingerprint that another process found, which a complete read must then bear out. */
    default void expectFingerprint(String fingerprint) {}
}
