package io.lading.internal.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Commands here are real processes, since the locks are the system's. */
class SharingTest extends SandboxFixture {
    private final List<Process> commands = new ArrayList<>();

    /** Prints the port, and holds a lease until its input ends. */
    static final class Command {
        public static void main(String[] arguments) throws IOException {
            try (Sandbox.Lease lease = new Sandbox(System.getenv(), line -> {}).use()) {
                System.out.println(lease.port());
                System.in.readAllBytes();
            }
        }
    }

    @AfterEach
    void killCommands() {
        commands.forEach(command -> command.destroyForcibly().onExit().join());
    }

    @Test
    void commandsThatStartTogetherShareOneServerUntilTheLastEnds() throws Exception {
        Process first = command();
        Process second = command();
        int port = port(first);
        assertThat(port(second)).isEqualTo(port);

        finish(first);
        assertThat(ServerProcess.answers(port)).isTrue();

        finish(second);
        assertThat(sandbox.status().running()).isFalse();
    }

    @Test
    void theNextCommandAdoptsAndStopsTheServerOfAKilledOne() throws Exception {
        Process command = command();
        port(command);
        runOnce("CREATE TABLE t (a INT) ENGINE=MEMORY", "INSERT INTO t VALUES (7)");

        command.destroyForcibly().waitFor();

        assertThat(runOnce("SELECT a FROM t")).as("a row that no restart keeps").containsExactly("7");
        assertThat(sandbox.status().running()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"lading-format", "data.partial/ibdata1", "data.partial/mysql", "data", "server.log"})
    void aKillWhileStartingBlocksNothing(String newestFile) throws Exception {
        Process command = command();
        while (!Files.exists(home.resolve("sandbox/" + newestFile))
                && !Files.exists(home.resolve("sandbox/data/lading"))) {
            Thread.sleep(1);
        }

        command.destroyForcibly().waitFor();

        assertThat(runOnce("SELECT 1")).containsExactly("1");
        assertThat(sandbox.status().running()).isFalse();
    }

    @Test
    void aTerminatedCommandStopsItsServer() throws Exception {
        Process command = command();
        port(command);

        // Through the handle, which leaves the command's input open.
        command.toHandle().destroy();
        command.waitFor();

        assertThat(sandbox.status().running()).isFalse();
    }

    private Process command() throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Command.class.getName())
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().put("LADING_HOME", home.toString());
        Process command = builder.start();
        commands.add(command);
        return command;
    }

    private static int port(Process command) throws IOException {
        return Integer.parseInt(command.inputReader().readLine());
    }

    private static void finish(Process command) throws Exception {
        command.getOutputStream().close();
        assertThat(command.waitFor()).isZero();
    }
}
