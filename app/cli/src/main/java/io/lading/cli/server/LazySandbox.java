package io.lading.cli.server;

import io.lading.Lading;
import io.lading.LadingException;
import io.lading.LadingException.Kind;
import io.lading.StoppedException;
import io.lading.internal.sandbox.Sandbox;
import io.lading.internal.sandbox.SandboxException;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The sandbox, started at the first connection, so that a missing file does not start it. */
public final class LazySandbox implements AutoCloseable {
    private final Map<String, String> environment;
    private final Consumer<String> say;
    private Sandbox.@Nullable Lease lease;
    private boolean closed;

    public LazySandbox(Map<String, String> environment, Consumer<String> say) {
        this.environment = environment;
        this.say = say;
    }

    public static LadingException explain(SandboxException failure) {
        Kind kind = Thread.currentThread().isInterrupted() ? Kind.INTERRUPTED : Kind.REFUSED;
        return new LadingException(kind, String.valueOf(failure.getMessage()), failure);
    }

    public Lading lading() {
        return Lading.toServerOnDemand("the sandbox (a private MariaDB; --to names another server)", this::url);
    }

    private synchronized String url() {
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
        // The password is in hex digits, so it needs no escaping.
        return "mariadb://" + lease.user() + ":" + lease.password() + "@127.0.0.1:" + lease.port() + "/"
                + lease.database();
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (lease != null) {
            lease.close();
        }
    }
}
