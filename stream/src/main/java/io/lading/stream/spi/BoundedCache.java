package io.lading.stream.spi;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;

/** Keeps what was worked out for each key. A stream's keys have no end, so it starts afresh when full. One thread uses it. */
public final class BoundedCache<K, V> {
    private final Map<K, V> known;
    private final int maxKeys;

    /** Works a value out. */
    public interface Maker<K, V, E extends Exception> {
        V make(K key) throws E;
    }

    private BoundedCache(Map<K, V> known, int maxKeys) {
        this.known = known;
        this.maxKeys = maxKeys;
    }

    public static <K, V> BoundedCache<K, V> byEquality(int maxKeys) {
        return new BoundedCache<>(new HashMap<>(), maxKeys);
    }

    /** For keys that are expensive to compare, and mostly the same object again. */
    public static <K, V> BoundedCache<K, V> byIdentity(int maxKeys) {
        return new BoundedCache<>(new IdentityHashMap<>(), maxKeys);
    }

    public <E extends Exception> V get(K key, Maker<K, V, E> maker) throws E {
        V value = known.get(key);
        if (value == null) {
            value = maker.make(key);
            if (known.size() >= maxKeys) {
                known.clear();
            }
            known.put(key, value);
        }
        return value;
    }
}
