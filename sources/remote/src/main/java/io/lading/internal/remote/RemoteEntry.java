package io.lading.internal.remote;

import io.lading.spi.FileEntry;
import java.io.InputStream;
import java.nio.channels.SeekableByteChannel;

/** A path in a store that hands out ranges of a file. */
abstract class RemoteEntry implements FileEntry {
    final RemoteResources resources;

    RemoteEntry(RemoteResources resources) {
        this.resources = resources;
    }

    @Override
    public abstract long size();

    /** Fills and returns {@code into} from the file as it was when first looked at, or fails. Safe on any thread. */
    abstract byte[] read(long position, byte[] into);

    @Override
    public void expectReading() {
        resources.fileStarts().expect(this);
    }

    @Override
    public InputStream open() {
        return new ReadAheadStream(this);
    }

    @Override
    public SeekableByteChannel openChannel() {
        return new RangeChannel(this);
    }
}
