package io.lading.internal.remote;

import static org.assertj.core.api.Assertions.assertThat;

import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.kerby.kerberos.kerb.client.KrbClient;
import org.junit.jupiter.api.io.TempDir;

class KerberosTest {
    private static final String SERVICE = "hdfs/localhost@EXAMPLE.COM";
    private static final Map<String, String> SECURITY = Map.of(
            "hadoop.security.authentication", "kerberos",
            "dfs.namenode.kerberos.principal", SERVICE,
            "dfs.data.transfer.protection", "privacy");

    @TempDir
    private Path folder;

    @OnMariaDb
    void logsInWithTheTicketThatKinitLeft(TestDatabase database) throws Exception {
        MiniKdc kdc = new MiniKdc(
                MiniKdc.createConf(),
                Files.createDirectory(folder.resolve("kdc")).toFile());
        kdc.start();
        try (MiniDFSCluster cluster = startCluster(kdc)) {
            try (FSDataOutputStream stream = cluster.getFileSystem().create(new org.apache.hadoop.fs.Path("/t.csv"))) {
                stream.writeBytes("id\n7\n");
            }
            String file = "hdfs://localhost:" + cluster.getNameNodePort() + "/t.csv";
            Path ticket = folder.resolve("ticket");
            Map<String, String> environment = new HashMap<>(Map.of(
                    "HADOOP_CONF_DIR", folder.toString(),
                    "KRB5_CONFIG", System.getProperty("java.security.krb5.conf"),
                    "KRB5CCNAME", "FILE:" + ticket));
            CommandRun lading = new CommandRun(database, folder, environment);
            lading.run("load", file).fails(1, "the cluster needs Kerberos");

            HdfsTest.write(folder.resolve("core-site.xml"), SECURITY);
            lading.run("load", file).fails(1, "no valid Kerberos ticket");

            kinit(kdc, ticket.toFile());
            lading.run("load", file).succeeds();
            assertThat(lading.rows("SELECT id FROM t")).containsExactly("[7]");
        } finally {
            kdc.stop();
        }
    }

    private MiniDFSCluster startCluster(MiniKdc kdc) throws Exception {
        File keys = folder.resolve("hdfs.keytab").toFile();
        kdc.createPrincipal(keys, "hdfs/localhost", "HTTP/localhost");
        Configuration settings = new HdfsConfiguration();
        SECURITY.forEach(settings::set);
        settings.set("dfs.namenode.keytab.file", keys.getPath());
        settings.set("dfs.datanode.keytab.file", keys.getPath());
        settings.set("dfs.datanode.kerberos.principal", SERVICE);
        settings.set("dfs.web.authentication.kerberos.principal", "HTTP/localhost@EXAMPLE.COM");
        settings.setBoolean("dfs.block.access.token.enable", true);
        settings.setBoolean("ignore.secure.ports.for.testing", true);
        return new MiniDFSCluster.Builder(settings, folder.resolve("data").toFile()).build();
    }

    private static void kinit(MiniKdc kdc, File cache) throws Exception {
        kdc.createPrincipal("etl", "etl-password");
        KrbClient client = new KrbClient();
        client.setKdcHost(kdc.getHost());
        client.setKdcRealm(kdc.getRealm());
        client.setKdcTcpPort(kdc.getPort());
        client.setAllowUdp(false);
        client.init();
        client.storeTicket(client.requestTgt("etl@" + kdc.getRealm(), "etl-password"), cache);
    }
}
