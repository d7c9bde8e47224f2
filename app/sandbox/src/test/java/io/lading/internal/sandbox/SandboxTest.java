package io.lading.internal.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.DriverManager;
import org.junit.jupiter.api.Test;

class SandboxTest extends SandboxFixture {
    @Test
    void keepsItsDataBetweenUsesInADeepFolderWithSpaces() throws Exception {
        sandbox = sandboxIn(home.resolve("it's my: data/" + "deep folder/".repeat(20)));

        runOnce("CREATE TABLE t (a VARCHAR(9))", "INSERT INTO t VALUES ('🚢')", "CREATE INDEX a ON t (a)");

        assertThat(sandbox.status().running()).isFalse();
        assertThat(runOnce("SELECT a FROM t")).containsExactly("🚢");
    }

    @Test
    void leavesAnotherServersTemporaryTablesAlone() throws Exception {
        Path shared = Path.of(System.getenv().getOrDefault("TMPDIR", "/tmp"));
        Path theirs = Files.createTempFile(shared, "#sql-temptable-", ".MAI");
        try {
            runOnce("SELECT 1");

            assertThat(theirs).exists();
        } finally {
            Files.deleteIfExists(theirs);
        }
    }

    @Test
    void letsOnlyItsOwnerIn() throws Exception {
        try (Sandbox.Lease lease = sandbox.use()) {
            Sandbox.Status status = sandbox.status();
            assertThat(run(lease, "SELECT @@bind_address", "SELECT @@socket")).containsExactly("127.0.0.1", "");
            assertThat(run(lease, "SELECT User FROM mysql.global_priv WHERE Priv NOT LIKE '%account_locked\":true%'"))
                    .containsExactly("lading");
            for (String user : new String[] {"lading", "root", "nobody"}) {
                assertThatThrownBy(
                                () -> DriverManager.getConnection("jdbc:mariadb://127.0.0.1:" + lease.port(), user, ""))
                        .hasMessageContaining("Access denied");
            }
            assertThat(permissions(status.folder())).isEqualTo("rwx------");
            assertThat(permissions(status.clientOptionsFile())).isEqualTo("rw-------");
            assertThat(status.clientOptionsFile()).content().contains(lease.password(), "port=" + lease.port());
            assertThat(ProcessHandle.current()
                            .children()
                            .map(child -> child.info().toString()))
                    .anyMatch(command -> command.contains("mariadbd"))
                    .noneMatch(command -> command.contains(lease.password()));
            assertThat(status.folder().resolve("server.log")).content().doesNotContain(lease.password());
        }
    }

    @Test
    void staysUpFromStartToStop() throws Exception {
        int port = sandbox.start().port();
        assertThat(runOnce("SELECT @@port")).containsExactly(String.valueOf(port));
        assertThat(sandbox.status().keptUp()).isTrue();

        sandbox.stop();

        assertThat(sandbox.status().running()).isFalse();
        assertThat(ServerProcess.answers(port)).isFalse();
    }

    @Test
    void servesUntilItsLastLeaseIsClosed() throws Exception {
        Path link = Files.createSymbolicLink(home.resolve("link"), home);
        Sandbox.Lease first = sandbox.use();
        try (Sandbox.Lease second = sandboxIn(link).use()) {
            first.close();
            first.close();
            sandbox.stop();
            assertThatThrownBy(sandbox::reset).hasMessageContaining("Another command");

            assertThat(run(second, "SELECT 1")).containsExactly("1");
            assertThat(said).anyMatch(line -> line.contains("stops when that command ends"));
        }
        assertThat(sandbox.status().running()).isFalse();
    }

    @Test
    void recoversItsCommitsAfterTheServerIsKilled() throws Exception {
        Path data = sandbox.start().folder().resolve("data");
        runOnce("CREATE TABLE t (a INT)", "INSERT INTO t VALUES (7)");

        ServerProcess.find(data).orElseThrow().kill();

        assertThat(runOnce("SELECT a FROM t", "SELECT @@innodb_flush_log_at_trx_commit"))
                .containsExactly("7", "1");
        assertThat(sandbox.status().running()).isFalse();
    }

    @Test
    void movesWhenItsPortIsTaken() throws Exception {
        int port = sandbox.start().port();
        sandbox.stop();
        try (ServerSocket taken = new ServerSocket()) {
            taken.bind(LoopbackPorts.loopback(port));

            assertThat(runOnce("SELECT @@port")).singleElement().isNotEqualTo(String.valueOf(port));
        }
    }

    @Test
    void resetErasesTheTables() throws Exception {
        sandbox.start();
        runOnce("CREATE TABLE t (a INT)");

        sandbox.reset();

        assertThat(sandbox.status().running()).isFalse();
        assertThat(runOnce("SHOW TABLES")).isEmpty();
    }

    @Test
    void bringsBackADroppedDatabase() throws Exception {
        runOnce("DROP DATABASE lading");

        assertThat(runOnce("SELECT @@character_set_database")).containsExactly("utf8mb4");
    }

    @Test
    void quotesTheLogOfAServerThatCannotStart() throws Exception {
        runOnce();
        Files.writeString(home.resolve("sandbox/data/ibdata1"), "damaged");

        assertThatThrownBy(sandbox::use).hasMessageContainingAll("did not start", "server.log", "[ERROR]");
    }

    @Test
    void askingAboutAMissingSandboxCreatesNothing() {
        sandbox.stop();
        sandbox.reset();

        assertThat(sandbox.status().running()).isFalse();
        assertThat(home).isEmptyDirectory();
    }

    @Test
    void leavesAFolderThatIsNotItsOwn() throws Exception {
        Path notes = Files.createDirectories(home.resolve("sandbox/data")).resolve("notes.txt");
        Files.writeString(notes, "mine");

        assertThatThrownBy(sandbox::reset).hasMessageContaining("not the sandbox's");
        assertThatThrownBy(sandbox::use).hasMessageContaining("not the sandbox's");
        assertThat(notes).hasContent("mine");
    }

    @Test
    void refusesAFormatThatItDoesNotKnow() throws Exception {
        Files.writeString(Files.createDirectory(home.resolve("sandbox")).resolve("lading-format"), "2\n");

        assertThatThrownBy(sandbox::use).hasMessageContaining("has format 2");
    }

    private static String permissions(Path path) throws Exception {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }
}
