package io.lading.internal.remote;

import io.lading.LadingException;
import io.lading.RefusedException;
import io.lading.StoppedException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.security.auth.login.LoginException;
import javax.security.sasl.SaslException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.UserGroupInformation;
import org.ietf.jgss.GSSException;
import org.jspecify.annotations.Nullable;

/** Makes a client from the settings that the {@code hdfs} command would use, and words its failures. */
final class HdfsClients {
    private HdfsClients() {}

    /** Hadoop keeps one client for each cluster and user, so nobody closes it. */
    static DistributedFileSystem create(String authority, Map<String, String> given) {
        String name = "hdfs://" + authority;
        try {
            Configuration settings = settings();
            given.forEach(settings::set);
            URI cluster = authority.isEmpty() ? FileSystem.getDefaultUri(settings) : new URI(name);
            if (!"hdfs".equals(cluster.getScheme())) {
                throw new RefusedException("hdfs:/// needs an fs.defaultFS in HDFS. Set HADOOP_CONF_DIR, or name"
                        + " the NameNode: hdfs://host:8020/path.");
            }
            logIn(settings);
            return (DistributedFileSystem) FileSystem.get(cluster, settings);
        } catch (LadingException e) {
            throw e;
        } catch (IOException | URISyntaxException | RuntimeException e) {
            throw failure(name, e);
        }
    }

    private static Configuration settings() {
        Configuration defaults = new Configuration(false);
        // Hadoop's own 45 tries would wait a quarter of an hour for a host that does not answer.
        defaults.setInt("ipc.client.connect.max.retries.on.timeouts", 2);
        // A load that is stopping still reads while shutdown hooks run.
        defaults.setBoolean("fs.automatic.close", false);
        Configuration settings = new HdfsConfiguration();
        settings.addResource(defaults);
        Path folder = settingsFolder();
        for (String name : List.of("core-site.xml", "hdfs-site.xml")) {
            settings.addResource(new org.apache.hadoop.fs.Path(
                    folder.resolve(name).toAbsolutePath().toUri()));
        }
        // It needs Hadoop's native library, without which the client refuses to start.
        settings.setBoolean("dfs.client.read.shortcircuit", false);
        return settings;
    }

    private static Path settingsFolder() {
        String named = variable("HADOOP_CONF_DIR");
        if (named == null) {
            String home = variable("HADOOP_HOME");
            return home == null ? Path.of("/etc/hadoop/conf") : Path.of(home, "etc", "hadoop");
        }
        if (!Files.isDirectory(Path.of(named))) {
            throw new RefusedException("HADOOP_CONF_DIR is " + named + ", which is no folder.");
        }
        return Path.of(named);
    }

    /** A program that has set up Hadoop's login itself keeps it. */
    private static void logIn(Configuration settings) {
        if (UserGroupInformation.isInitialized()) {
            return;
        }
        UserGroupInformation.setConfiguration(settings);
    }

    private static @Nullable String variable(String name) {
        String value = System.getenv(name);
        return value == null || value.isEmpty() ? null : value;
    }

    /** A long load can outlast its ticket. As a refusal, that would discard what it has written. */
    static LadingException failureInReading(String name, IOException failure) {
        return isAboutTicket(failure)
                ? new StoppedException(
                        "Cannot read " + name + ": the Kerberos ticket is no longer valid. Run kinit.", failure)
                : failure(name, failure);
    }

    private static boolean isAboutTicket(Exception failure) {
        AccessControlException denial = ClientFailures.innermost(failure, AccessControlException.class);
        return ClientFailures.firstLine(denial == null ? failure : denial).contains("Client cannot authenticate via")
                || ClientFailures.innermost(failure, GSSException.class) != null
                || ClientFailures.innermost(failure, SaslException.class) != null
                || ClientFailures.innermost(failure, LoginException.class) != null;
    }

    static LadingException failure(String name, Exception failure) {
        if (failure instanceof FileNotFoundException) {
            return new RefusedException(name + ": no such file.");
        }
        if (ClientFailures.innermost(failure, UnknownHostException.class) != null) {
            return new RefusedException(
                    name + ": unknown host. For a name service, set HADOOP_CONF_DIR to the cluster's settings.");
        }
        AccessControlException denial = ClientFailures.innermost(failure, AccessControlException.class);
        String reason = ClientFailures.firstLine(denial == null ? failure : denial);
        if (reason.contains("SIMPLE authentication is not enabled")) {
            return new RefusedException(
                    name + ": the cluster needs Kerberos. Set HADOOP_CONF_DIR to its settings, and run kinit.");
        }
        if (isAboutTicket(failure)) {
            Throwable first = Objects.requireNonNull(ClientFailures.innermost(failure, Throwable.class));
            return new RefusedException(name + ": no valid Kerberos ticket (" + ClientFailures.firstLine(first)
                    + "). Run kinit, with KRB5CCNAME naming a file.");
        }
        if (denial != null) {
            return new RefusedException(name + ": " + reason.replace("Permission", "permission") + ".");
        }
        return failure instanceof IOException
                ? new StoppedException("Cannot read " + name + ": " + reason + ".", failure)
                : new RefusedException("Cannot open " + name + ": " + reason + ".");
    }
}
