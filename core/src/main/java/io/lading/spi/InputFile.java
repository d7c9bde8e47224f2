package io.lading.spi;

import io.lading.internal.source.FormatDetection;
import io.lading.internal.source.file.ReadFailure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;

/** A part whose rows are decoded from bytes, in a format that is given or detected. */
public interface InputFile extends SourcePart {
    @Override
    default RowReader open(ReadRequest request) {
        return FormatDetection.open(this, request);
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

    /**
     * Its bytes from the start, in a stream that the caller closes. Reading to the end fails if they are not those of
     * an earlier complete read.
     */
    InputStream open();

    /** A hash of its content. It reads the file, unless that has been read to its end. */
    @Override
    String fingerprint();

    /** Takes the fingerprint that another process found. A complete read then fails if it finds another. */
    default void expectFingerprint(String fingerprint) {}
}
