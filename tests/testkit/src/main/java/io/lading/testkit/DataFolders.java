package io.lading.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Copies servers' data folders. */
final class DataFolders {
    private DataFolders() {}

    static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> paths = Files.walk(from)) {
            for (Path path : paths.toList()) {
                Files.copy(path, to.resolve(from.relativize(path)));
            }
        }
    }

    /** Suspends the server meanwhile, so that the copy is what a crash at this moment would leave. */
    static void copyWhileSuspended(Process server, Path from, Path to) throws IOException {
        signal(server, "STOP");
        try {
            Polling.until("the server is suspended", () -> isSuspended(server));
            copy(from, to);
        } finally {
            signal(server, "CONT");
        }
    }

    private static void signal(Process process, String name) throws IOException {
        new ProcessBuilder("sh", "-c", "kill -s " + name + " " + process.pid())
                .start()
                .onExit()
                .join();
    }

    /** A thread that is in a write stops only when the write is done. */
    private static boolean isSuspended(Process process) {
        try (Stream<Path> threads = Files.list(Path.of("/proc/" + process.pid() + "/task"))) {
            return threads.allMatch(DataFolders::isStopped);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean isStopped(Path thread) {
        try {
            return Files.readString(thread.resolve("stat")).contains(") T ");
        } catch (IOException hasEnded) {
            return true;
        }
    }
}
