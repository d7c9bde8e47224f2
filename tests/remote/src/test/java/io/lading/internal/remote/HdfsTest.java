package io.lading.internal.remote;

import static org.assertj.core.api.Assertions.assertThat;

import io.lading.LadingException.Kind;
import io.lading.cli.Main;
import io.lading.spi.InputFile;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.security.PrivilegedAction;
import java.util.List;
import java.util.Map;
import javax.security.sasl.SaslException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.MiniDFSNNTopology;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.alias.CredentialProvider;
import org.apache.hadoop.security.alias.CredentialProviderFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A DataNode and two NameNodes. The first stands by, so a client of the name service has to fail over. */
class HdfsTest extends FileSystemContract {
    private static final int ACTIVE = 1;

    private static MiniDFSCluster cluster;
    private static FileSystem files;

    @BeforeAll
    static void startCluster(@TempDir java.nio.file.Path data) throws IOException {
        Configuration settings = new HdfsConfiguration();
        settings.set("dfs.blocksize", "3m");
        cluster = new MiniDFSCluster.Builder(settings, data.toFile())
                .nnTopology(MiniDFSNNTopology.simpleHATopology())
                .build();
        cluster.transitionToActive(ACTIVE);
        files = cluster.getFileSystem(ACTIVE);
    }

    @AfterAll
    static void stopCluster() {
        cluster.close();
    }

    @Override
    void put(String path, byte[] content) throws IOException {
        try (OutputStream stream = files.create(new Path("/" + path))) {
            stream.write(content);
        }
    }

    @Override
    void delete(String path) throws IOException {
        files.delete(new Path("/" + path), false);
    }

    @Override
    String root() {
        return "hdfs://localhost:" + cluster.getNameNodePort(ACTIVE) + "/";
    }

    @Override
    String commandRoot() {
        return "hdfs:///";
    }

    @Override
    Map<String, String> environment() throws IOException {
        write(folder.resolve("core-site.xml"), Map.of("fs.defaultFS", "hdfs://lake"));
        write(
                folder.resolve("hdfs-site.xml"),
                Map.of(
                        "dfs.nameservices", "lake",
                        "dfs.ha.namenodes.lake", "a,b",
                        "dfs.namenode.rpc-address.lake.a", "localhost:" + cluster.getNameNodePort(0),
                        "dfs.namenode.rpc-address.lake.b", "localhost:" + cluster.getNameNodePort(ACTIVE),
                        "dfs.client.failover.proxy.provider.lake",
                                "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider"));
        return Map.of("HADOOP_CONF_DIR", folder.toString());
    }

    static void write(java.nio.file.Path file, Map<String, String> values) throws IOException {
        Configuration settings = new Configuration(false);
        values.forEach(settings::set);
        try (OutputStream stream = Files.newOutputStream(file)) {
            settings.writeXml(stream);
        }
    }

    @Test
    void refusesAFileThatIsStillBeingWritten() throws IOException {
        try (FSDataOutputStream stream = files.create(new Path("/open.csv"))) {
            stream.writeBytes("a\n1\n");
            stream.hflush();
            assertFails(() -> bytes(file("open.csv")), Kind.REFUSED, "still open for writing");
        }
        assertThat(bytes(file("open.csv"))).hasSize(4);
    }

    /** Only the job's own settings know the name service, and both passwords lie in HDFS. */
    @OnMariaDb
    void runsASqoopExport(TestDatabase database) throws Exception {
        database.execute(
                "CREATE TABLE t (id INT, name VARCHAR(9))",
                "CREATE USER exporter@'127.0.0.1' IDENTIFIED BY 'pw'",
                "GRANT ALL ON * TO exporter@'127.0.0.1'");
        put("user/etl/out/000000_0", "1\001a\n2\001\\N\n");
        put("user/etl/out/_SUCCESS", "");
        put("user/etl/password", "pw");
        Configuration provider = new Configuration();
        provider.set(
                CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH,
                "jceks://hdfs@localhost:" + cluster.getNameNodePort(ACTIVE) + "/s.jceks");
        CredentialProvider store =
                CredentialProviderFactory.getProviders(provider).get(0);
        store.createCredentialEntry("db.password", "pw".toCharArray());
        store.flush();
        environment();
        for (String password : List.of("--password-file password", "--password-alias db.password")) {
            String words = "sqoop export -conf " + folder.resolve("hdfs-site.xml") + " -fs hdfs://lake"
                    + " -D hadoop.security.credential.provider.path=jceks://hdfs/s.jceks --connect jdbc:"
                    + database.url().replace("root@", "") + " --username exporter " + password
                    + " --table t --export-dir out --input-fields-terminated-by \\001 --input-null-string \\\\N";
            ByteArrayOutputStream said = new ByteArrayOutputStream();
            PrintStream stream = new PrintStream(said);
            int exit = Main.run(
                    words.split(" "), Map.of("HADOOP_USER_NAME", "etl"), InputStream.nullInputStream(), stream, stream);
            assertThat(exit).as(said.toString()).isZero();
            assertThat(said.toString()).contains("Exported 2 records.");
        }
        assertThat(database.rows("SELECT id, name, COUNT(*) FROM t GROUP BY id, name ORDER BY id"))
                .hasToString("[[1, a, 2], [2, null, 2]]");
    }

    @Test
    void aTicketThatExpiresOnTheWayInterrupts() {
        IOException expired = new IOException(new SaslException("GSS initiate failed"));

        assertThat(HdfsClients.failure("hdfs:///a", expired).kind()).isEqualTo(Kind.REFUSED);
        assertThat(HdfsClients.failureInReading("hdfs:///a", expired).kind()).isEqualTo(Kind.INTERRUPTED);
    }

    @Test
    void namesAMissingPermission() throws IOException {
        put("private.csv", "a\n");
        files.setPermission(new Path("/private.csv"), new FsPermission("600"));
        InputFile file = UserGroupInformation.createRemoteUser("guest")
                .doAs((PrivilegedAction<InputFile>) () -> file("private.csv"));
        assertFails(() -> bytes(file), Kind.REFUSED, "permission denied: user=guest");
    }

    @OnMariaDb
    void aLostBlockInterruptsTheLoad(TestDatabase database) throws Exception {
        put("lost.csv", "id\n" + "1234567\n".repeat(500_000));
        cluster.corruptBlockOnDataNodesByDeletingBlockFile(cluster.getFileSystem(ACTIVE)
                .getClient()
                .getLocatedBlocks("/lost.csv", 0)
                .getLastLocatedBlock()
                .getBlock());
        write(folder.resolve("hdfs-site.xml"), Map.of("dfs.client.retry.window.base", "1"));
        CommandRun lading = new CommandRun(database, folder, Map.of("HADOOP_CONF_DIR", folder.toString()));
        CommandRun.Result result = lading.run("load", root() + "lost.csv");
        assertThat(result.exit()).isEqualTo(3);
        assertThat(result.err()).contains("Could not obtain block");
        assertThat(lading.rows("SHOW TABLES LIKE 'lost'")).isEmpty();
    }
}
