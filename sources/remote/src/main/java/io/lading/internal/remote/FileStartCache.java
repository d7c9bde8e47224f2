package io.lading.internal.remote;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Future;

/**
 * Keeps the first bytes of the files last used, and fetches those of the next files before they are asked for. A load
 * looks at each file's start several times, and small files would otherwise cost a round trip each, one after another.
 */
final class FileStartCache {
    static final int START_BYTES = 256 << 10;

    private static final long KEPT_BYTES = 32 << 20;
    private static final int FILES_AHEAD = 32;

    private final RequestPool requests;
    private final List<RemoteEntry> order = new ArrayList<>();
    private final Map<RemoteEntry, Integer> ranks = new HashMap<>();
    private final Map<RemoteEntry, Future<byte[]>> kept = new LinkedHashMap<>(16, 0.75f, true);
    private long keptBytes;

    FileStartCache(RequestPool requests) {
        this.requests = requests;
    }

    synchronized void expect(RemoteEntry file) {
        ranks.put(file, order.size());
        order.add(file);
    }

    /** The caller must not change the bytes. */
    byte[] of(RemoteEntry file) {
        Future<byte[]> firstBytes = startFrom(file);
        try {
            return RequestPool.await(firstBytes);
        } catch (RuntimeException e) {
            forget(file, firstBytes);
            throw e;
        }
    }

    private synchronized Future<byte[]> startFrom(RemoteEntry file) {
        start(file);
        int next = ranks.getOrDefault(file, order.size() - 1) + 1;
        order.subList(next, Math.min(next + FILES_AHEAD, order.size())).forEach(this::start);
        for (Iterator<RemoteEntry> oldest = kept.keySet().iterator(); keptBytes > KEPT_BYTES; oldest.remove()) {
            keptBytes -= length(oldest.next());
        }
        return Objects.requireNonNull(kept.get(file));
    }

    private void start(RemoteEntry file) {
        // Unlike containsKey, get counts as a use.
        if (kept.get(file) == null) {
            int length = length(file);
            kept.put(file, requests.start(() -> file.read(0, new byte[length])));
            keptBytes += length;
        }
    }

    private synchronized void forget(RemoteEntry file, Future<byte[]> failed) {
        if (kept.remove(file, failed)) {
            keptBytes -= length(file);
        }
    }

    private static int length(RemoteEntry file) {
        return (int) Math.min(file.size(), START_BYTES);
    }
}
