package io.lading.internal.sandbox;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Who is using a sandbox. Each process that does holds a shared lock on one file, so one that is killed stops counting
 * at once. A process can hold that lock only once, so its own users are listed here. Call with the folder locked.
 */
final class SandboxUsers {
    private static final Map<Path, SharedLock> IN_THIS_PROCESS = new HashMap<>();

    private record SharedLock(FileChannel lock, Set<Object> users) {}

    private SandboxUsers() {}

    static void join(SandboxFolder folder, Object user) throws IOException {
        SharedLock shared = IN_THIS_PROCESS.get(folder.path());
        if (shared == null) {
            shared = new SharedLock(open(folder), new HashSet<>());
            shared.lock().lock(0, Long.MAX_VALUE, true);
            IN_THIS_PROCESS.put(folder.path(), shared);
        }
        shared.users().add(user);
    }

    static void leave(SandboxFolder folder, Object user) throws IOException {
        SharedLock shared = IN_THIS_PROCESS.get(folder.path());
        if (shared != null && shared.users().remove(user) && shared.users().isEmpty()) {
            IN_THIS_PROCESS.remove(folder.path());
            shared.lock().close();
        }
    }

    static boolean any(SandboxFolder folder) throws IOException {
        if (IN_THIS_PROCESS.containsKey(folder.path())) {
            return true;
        }
        try (FileChannel channel = open(folder)) {
            return channel.tryLock() == null;
        }
    }

    private static FileChannel open(SandboxFolder folder) throws IOException {
        return FileChannel.open(folder.usersLock(), CREATE, READ, WRITE);
    }
}
