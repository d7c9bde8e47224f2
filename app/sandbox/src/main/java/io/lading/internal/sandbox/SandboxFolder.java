package io.lading.internal.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;

/** The sandbox's files, in a folder that only its owner can enter. */
record SandboxFolder(Path path) {
    private static final String FORMAT = "1";

    /** Creates the folder if it is missing. Its path has no links, so every command names it alike. */
    static SandboxFolder open(Path path) throws IOException {
        SandboxFolder folder = new SandboxFolder(Files.createDirectories(path).toRealPath());
        try (Stream<Path> entries = Files.list(path)) {
            if (entries.findAny().isPresent() && !Files.exists(folder.format())) {
                throw new SandboxException(
                        path + " holds files that are not the sandbox's. Set LADING_HOME to another folder.");
            }
        }
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
        return folder;
    }

    /**
     * Waits for the sole right to start, stop or join the server, and holds it until the channel is closed. The system
     * frees the lock of a process that dies.
     */
    FileChannel lock() throws IOException {
        FileChannel channel = FileChannel.open(format(), CREATE, READ, WRITE);
        try {
            channel.lock();
            requireKnownFormat(channel);
            return channel;
        } catch (IOException | RuntimeException e) {
            channel.close();
            throw e;
        }
    }

    Path data() {
        return path.resolve("data");
    }

    /** Data that is half made or half removed. It is never served. */
    Path partialData() {
        return path.resolve("data.partial");
    }

    Path clientOptions() {
        return path.resolve("client.cnf");
    }

    Path usersLock() {
        return path.resolve("users.lock");
    }

    Path keptUpFile() {
        return path.resolve("kept-up");
    }

    Path startScript() {
        return path.resolve("start.sql");
    }

    Path temporary() {
        return path.resolve("tmp");
    }

    Path log() {
        return path.resolve("server.log");
    }

    private Path format() {
        return path.resolve("lading-format");
    }

    /** Reads through the locked channel, since closing any other handle on the file would drop the lock. */
    private void requireKnownFormat(FileChannel channel) throws IOException {
        String found = new String(Channels.newInputStream(channel).readAllBytes(), UTF_8).strip();
        if (found.isEmpty()) {
            channel.write(ByteBuffer.wrap((FORMAT + "\n").getBytes(UTF_8)));
        } else if (!found.equals(FORMAT)) {
            throw new SandboxException("The sandbox in " + path + " has format " + found + ", but this Lading knows "
                    + FORMAT + ". Use the Lading that made it, or set LADING_HOME to another folder.");
        }
    }
}
