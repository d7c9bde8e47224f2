package io.lading.cli;

import io.lading.LadingException;
import io.lading.LadingException.Kind;
import io.lading.StoppedException;
import io.lading.internal.job.ServerAddress;
import io.lading.internal.sandbox.Sandbox;
import io.lading.internal.sandbox.SandboxException;
import io.lading.internal.server.login.Login;
import java.sql.Connection;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The sandbox as a target. It starts at the first connection, so that a missing file does not start it. */
final class SandboxTarget implements ServerAddress, AutoCloseable {
    private final Map<String, String> environment;
    private final Consumer<String> say;
    private Sandbox.@Nullable Lease lease;
    private @Nullable Login login;
    private boolean closed;
    private volatile String database = "";
    private volatile boolean createsDatabase;

    SandboxTarget(Map<String, String> environment, Consumer<String> say) {
        this.environment = environment;
        this.say = say;
    }

    static LadingException explain(SandboxException failure) {
        Kind kind = Thread.currentThread().isInterrupted() ? Kind.INTERRUPTED : Kind.REFUSED;
        return new LadingException(kind, String.valueOf(failure.getMessage()), failure);
    }

    /** @param name empty for the sandbox's own database */
    synchronized SandboxTarget use(String name, boolean createIfMissing) {
        database = name;
        createsDatabase = createIfMissing;
        login = null;
        return this;
    }

    String database() {
        return database.isEmpty() ? Sandbox.DATABASE : database;
    }

    @Override
    public String name() {
        return (database.isEmpty() ? "" : database + " in ")
                + "the sandbox (a private MariaDB; --to names another server)";
    }

    @Override
    public Connection connect(boolean localInfile) {
        return login().connect(localInfile);
    }

    private synchronized Login login() {
        if (closed) {
            throw new StoppedException("The sandbox was released.", null);
        }
        if (lease == null) {
            try {
                lease = new Sandbox(environment, say).use();
            } catch (SandboxException e) {
                throw explain(e);
            }
        }
        if (login == null) {
            // The builder gets no environment: ~/.my.cnf and MYSQL_PWD are for other servers.
            login = Login.builder()
                    .database(database, createsDatabase)
                    .user(lease.user())
                    .password(lease.password())
                    .build("mariadb://127.0.0.1:" + lease.port() + "/" + lease.database());
        }
        return login;
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (lease != null) {
            lease.close();
        }
    }
}
