package io.lading.internal.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.OperatingSystemMXBean;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Creates, starts, stops and erases the server of a sandbox folder. Call with the folder locked. */
final class SandboxServer {
    private static final long MIN_BUFFER_POOL_MIB = 128;
    private static final long MAX_BUFFER_POOL_MIB = 4096;
    private static final long QUIET_WAIT_NANOS = 10_000_000_000L;

    private final SandboxFolder folder;
    private final Map<String, String> environment;
    private final Consumer<String> notices;

    SandboxServer(SandboxFolder folder, Map<String, String> environment, Consumer<String> notices) {
        this.folder = folder;
        this.environment = environment;
        this.notices = notices;
    }

    /** Adopts the running server, or starts one, and returns once it answers. */
    SandboxLogin ensureRunning() throws IOException, InterruptedException {
        Optional<ServerProcess> running = ServerProcess.find(folder.data());
        if (running.isPresent()) {
            // A command that was killed may have left it half started, or half stopped.
            SandboxLogin login = SandboxLogin.read(folder.clientOptions());
            if (awaitAnswer(login.port(), running.get()::isRunning)) {
                return login;
            }
        }
        Files.deleteIfExists(folder.keptUpFile());
        MariaDbPrograms programs = MariaDbPrograms.locate(environment, notices);
        if (!Files.isDirectory(folder.data())) {
            create(programs);
        }
        return start(programs);
    }

    void stop() throws InterruptedException {
        Optional<ServerProcess> running = ServerProcess.find(folder.data());
        if (running.isPresent()) {
            running.get().stop();
        }
    }

    void erase() throws IOException, InterruptedException {
        Files.deleteIfExists(folder.keptUpFile());
        Optional<ServerProcess> running = ServerProcess.find(folder.data());
        if (running.isPresent()) {
            running.get().kill();
        }
        removePartialData();
        if (Files.exists(folder.data())) {
            Files.move(folder.data(), folder.partialData(), StandardCopyOption.ATOMIC_MOVE);
            removePartialData();
        }
        Files.deleteIfExists(folder.clientOptions());
        Files.deleteIfExists(folder.log());
    }

    private void create(MariaDbPrograms programs) throws IOException, InterruptedException {
        notices.accept("Creating the sandbox, a private MariaDB, in " + folder.path());
        removePartialData();
        SandboxLogin login = SandboxLogin.random();
        login.write(folder.clientOptions());
        try {
            programs.initialize(folder.partialData(), login.accountStatements());
        } catch (IOException e) {
            // The server quotes a statement that fails.
            throw new SandboxException("Cannot create the sandbox: "
                    + String.valueOf(e.getMessage()).replace(login.password(), "***"));
        }
        Files.move(folder.partialData(), folder.data(), StandardCopyOption.ATOMIC_MOVE);
    }

    private void removePartialData() throws IOException, InterruptedException {
        Optional<ServerProcess> orphan = ServerProcess.find(folder.partialData());
        if (orphan.isPresent()) {
            orphan.get().kill();
        }
        Folders.delete(folder.partialData());
    }

    private SandboxLogin start(MariaDbPrograms programs) throws IOException, InterruptedException {
        SandboxLogin login = SandboxLogin.read(folder.clientOptions());
        if (!LoopbackPorts.isFree(login.port())) {
            login = login.onPort(LoopbackPorts.free());
            login.write(folder.clientOptions());
        }
        Files.createDirectories(folder.temporary());
        // Run at every start, in case a user dropped the database.
        Files.writeString(folder.startScript(), "CREATE DATABASE IF NOT EXISTS " + SandboxLogin.DATABASE + ";\n");
        ProcessBuilder command = programs.server(folder.data(), options(login.port()))
                .directory(folder.data().toFile())
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true)
                .redirectOutput(folder.log().toFile());
        // In a session of its own, the server is spared the signals meant for the command that happened to start it.
        ExternalCommands.find("setsid", environment)
                .ifPresent(setsid -> command.command().add(0, setsid.toString()));
        if (!awaitAnswer(login.port(), command.start()::isAlive)) {
            throw new SandboxException("The sandbox's MariaDB did not start. Its log is " + folder.log() + ":\n"
                    + ExternalCommands.errorTail(new String(Files.readAllBytes(folder.log()), UTF_8)));
        }
        return login;
    }

    /** Has no time limit, because recovery after a crash takes as long as the lost work was large. */
    private boolean awaitAnswer(int port, BooleanSupplier alive) throws InterruptedException {
        long start = System.nanoTime();
        boolean explained = false;
        while (alive.getAsBoolean()) {
            if (ServerProcess.answers(port)) {
                return true;
            }
            if (!explained && System.nanoTime() - start > QUIET_WAIT_NANOS) {
                notices.accept("Waiting for the sandbox's MariaDB. Its log is " + folder.log());
                explained = true;
            }
            ServerProcess.pause();
        }
        return false;
    }

    private List<String> options(int port) {
        return List.of(
                "--port=" + port,
                "--skip-name-resolve",
                "--pid-file=server.pid",
                "--init-file=" + folder.startScript(),
                "--log-warnings=1",
                "--character-set-server=utf8mb4",
                "--default-time-zone=+00:00",
                "--local-infile=1",
                "--max-allowed-packet=1G",
                // Building an index needs room in proportion to the table, and /tmp is often in memory.
                // The option splits at colons, so the path is given from the data folder, where the server works.
                "--tmpdir=../tmp",
                "--innodb-buffer-pool-size=" + bufferPoolMebibytes() + "M",
                "--innodb-log-file-size=512M",
                "--innodb-buffer-pool-dump-at-shutdown=OFF",
                "--innodb-buffer-pool-load-at-startup=OFF");
    }

    /** A quarter of the machine's or container's memory. The server touches only as much as it fills. */
    private static long bufferPoolMebibytes() {
        long memoryBytes =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        return Math.max(MIN_BUFFER_POOL_MIB, Math.min(MAX_BUFFER_POOL_MIB, (memoryBytes >> 20) / 4));
    }
}
