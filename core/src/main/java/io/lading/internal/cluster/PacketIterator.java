package io.lading.internal.cluster;

import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parcels, one at a time. */
public interface PacketIterator extends AutoCloseable {
    /** Null at the end. */
    byte @Nullable [] next();

    @Override
    default void close() {}

    static PacketIterator of(List<byte[]> parcels) {
        Iterator<byte[]> rest = parcels.iterator();
        return () -> rest.hasNext() ? rest.next() : null;
    }
}
