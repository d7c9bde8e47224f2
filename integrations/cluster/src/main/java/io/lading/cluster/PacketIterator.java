package io.lading.cluster;

import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@link RowPacket}s, one at a time. */
public interface PacketIterator extends AutoCloseable {
    /** Null at the end. */
    byte @Nullable [] next();

    @Override
    default void close() {}

    /** Iterates over a list. */
    static PacketIterator of(List<byte[]> packets) {
        Iterator<byte[]> rest = packets.iterator();
        return () -> rest.hasNext() ? rest.next() : null;
    }
}
