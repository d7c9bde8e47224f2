package io.lading.testkit;

import io.lading.internal.sandbox.Folders;
import io.lading.internal.sandbox.LoopbackPorts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;

/**
 * Two MariaDB servers in one Galera cluster on loopback. Both take writes. If one is crashed the other goes on after a
 * few seconds, but a node cannot rejoin.
 */
public record GaleraCluster(TestServer first, TestServer second) implements AutoCloseable {
    private static final Path PROVIDER = Path.of("/usr/lib/galera/libgalera_smm.so");

    /**
     * A state snapshot transfer (SST) that hands over only the cluster's position, since the second node starts from
     * a copy of the first. The usual scripts are in the full server package, and the method "skip" leaves the joiner waiting.
     */
    private static final String SST_SCRIPT = """
            #!/bin/sh
            position=$(dirname "$0")/position
            while [ $# -gt 0 ]; do
                case $1 in --role) role=$2 ;; --gtid) gtid=$2 ;; esac
                shift
            done
            if [ "$role" = donor ]; then
                echo "$gtid 0" >"$position"
                echo "done $gtid"
            else
                echo "ready 127.0.0.1"
                while [ -e "$0" ] && [ ! -s "$position" ]; do sleep 0.1; done
                cat "$position"
            fi
            """;

    /** Starts both nodes with these options. Without Galera, fails the test under CI and skips it elsewhere. */
    public static GaleraCluster start(String... extraServerOptions) {
        ServerInstallation.require(Files.exists(PROVIDER), "Galera is not in " + PROVIDER + ". Install galera-4.");
        try {
            Path scripts = Files.createTempDirectory("lading-test-galera");
            try {
                Path script = Files.writeString(scripts.resolve("wsrep_sst_position"), SST_SCRIPT);
                Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
                int firstPort = LoopbackPorts.free();
                TestServer first = createNode(scripts, firstPort, "", extraServerOptions);
                TestServer second =
                        createNode(scripts, LoopbackPorts.free(), "127.0.0.1:" + firstPort, extraServerOptions);
                startNode(first);
                first.shutDownAndCopyDataTo(second);
                startNode(first);
                startNode(second);
                return new GaleraCluster(first, second);
            } finally {
                Folders.delete(scripts);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A new database, as the first node has it. {@link TestDatabase#on} gives it on the second. */
    public TestDatabase newDatabase() {
        TestDatabase database = first.newDatabase();
        awaitCatchUp();
        return database;
    }

    /** Waits until each running node has applied all that the other has committed. */
    public void awaitCatchUp() {
        for (TestServer node : List.of(first, second)) {
            if (node.isRunning()) {
                node.execute("SET wsrep_sync_wait = 1", "SELECT COUNT(*) FROM mysql.db");
            }
        }
    }

    @Override
    public void close() {
        second.close();
        first.close();
    }

    private static TestServer createNode(Path scripts, int groupPort, String peer, String... extraServerOptions)
            throws IOException {
        String providerOptions = String.join(
                ";",
                "gmcast.listen_addr=tcp://127.0.0.1:" + groupPort,
                "ist.recv_addr=127.0.0.1:" + LoopbackPorts.free(),
                "ist.recv_bind=127.0.0.1",
                "gcache.size=16M",
                // One node of two is no majority.
                "pc.ignore_sb=true");
        List<String> options = List.of(
                "--wsrep-on=ON",
                "--wsrep-provider=" + PROVIDER,
                "--wsrep-provider-options=" + providerOptions,
                "--wsrep-cluster-address=gcomm://" + peer,
                "--wsrep-node-address=127.0.0.1:" + groupPort,
                "--wsrep-node-name=node" + groupPort,
                "--wsrep-sst-method=position",
                "--binlog-format=ROW",
                "--innodb-autoinc-lock-mode=2");
        return TestServer.create(
                ServerKind.MARIADB, Map.of("PATH", scripts + ":" + System.getenv("PATH")), options, extraServerOptions);
    }

    private static void startNode(TestServer node) {
        node.restart();
        Polling.until(
                "the Galera node is synced",
                () -> node.firstRow("SHOW STATUS LIKE 'wsrep_local_state_comment'")
                        .containsValue("Synced"));
    }
}
