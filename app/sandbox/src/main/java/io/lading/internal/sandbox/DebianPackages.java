package io.lading.internal.sandbox;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Unpacks the system's MariaDB package, and the libraries that the system lacks for it, without root. */
final class DebianPackages {
    /** The system's update hooks expect root, and maintain lists that we do not touch. */
    private static final String NO_HOOKS = """
            #clear APT::Update::Pre-Invoke;
            #clear APT::Update::Post-Invoke;
            #clear APT::Update::Post-Invoke-Success;
            """;

    private final Path aptGet;
    private final Map<String, String> environment;
    private final Path root;
    private final Path work;

    DebianPackages(Path aptGet, Map<String, String> environment, Path root) {
        this.aptGet = aptGet;
        this.environment = environment;
        this.root = root;
        this.work = root.resolveSibling(root.getFileName() + ".partial");
    }

    /** The root folder appears whole or not at all. */
    void unpackOnce(Consumer<String> notices) throws IOException, InterruptedException {
        Files.createDirectories(root.getParent());
        try (FileChannel lock = FileChannel.open(root.resolveSibling("mariadb.lock"), CREATE, WRITE)) {
            lock.lock();
            if (Files.isDirectory(root)) {
                return;
            }
            notices.accept("MariaDB is not installed. Fetching it with apt into " + root + " (once, without root).");
            Folders.delete(work);
            try {
                download();
                Files.move(unpack(), root, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Folders.delete(work);
            }
        }
    }

    private void download() throws IOException, InterruptedException {
        Files.createDirectories(work.resolve("lists/partial"));
        Files.createDirectories(work.resolve("archives/partial"));
        Files.writeString(work.resolve("apt.conf"), NO_HOOKS);
        // The system's lists may be missing or stale. Its record of what is installed is still used,
        // so apt downloads just the dependencies that are lacking.
        apt("update");
        apt("install", "--download-only", "--reinstall", "--no-install-recommends", "--yes", "mariadb-server-core");
    }

    private Path unpack() throws IOException, InterruptedException {
        Path unpacked = work.resolve("unpacked");
        try (DirectoryStream<Path> archives = Files.newDirectoryStream(work.resolve("archives"), "*.deb")) {
            for (Path archive : archives) {
                run(List.of("dpkg-deb", "--extract", archive.toString(), unpacked.toString()));
            }
        }
        return unpacked;
    }

    private void apt(String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                aptGet.toString(),
                "--quiet",
                "--config-file=" + work.resolve("apt.conf"),
                "--option=Dir::State::Lists=" + work.resolve("lists"),
                "--option=Dir::Cache=" + work,
                "--option=Dir::Cache::Archives=" + work.resolve("archives"),
                "--option=Debug::NoLocking=true"));
        command.addAll(List.of(arguments));
        run(command);
    }

    private void run(List<String> command) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(environment);
        ExternalCommands.run(builder);
    }
}
