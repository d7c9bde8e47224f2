package io.lading.internal.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Timeout;
import org.mariadb.jdbc.MariaDbDataSource;

/** What Lading does to a connection must be over before a pool can lend it again. */
@Timeout(60)
class BorrowedConnectionTest {
    static final DataSourceTarget POOL = new DataSourceTarget(new MariaDbDataSource(), () -> false);

    /** Hears a call before it is made. */
    private interface Listener {
        void before(String method) throws SQLException, InterruptedException;
    }

    @OnMariaDb
    void aLateCancellationArrivesBeforeTheConnectionGoesBack(TestDatabase database) throws Exception {
        List<String> events = new CopyOnWriteArrayList<>();
        CountDownLatch cancelling = new CountDownLatch(1);
        CountDownLatch returned = new CountDownLatch(1);
        try (Connection holder = database.connect();
                Statement lock = holder.createStatement()) {
            String takeLock = "DO GET_LOCK(DATABASE(), 50)";
            lock.execute(takeLock);
            Connection borrowed = watched(database.connect(), method -> {
                if (method.equals("Statement.cancel")) {
                    // The statement ends by itself while its cancellation is still on the way.
                    cancelling.countDown();
                    events.add(returned.await(1, TimeUnit.SECONDS) ? "cancelled too late" : "cancelled");
                } else if (method.equals("Connection.close")) {
                    events.add("returned");
                    returned.countDown();
                }
            });
            CompletableFuture<Void> job = CompletableFuture.runAsync(
                    () -> {
                        try (Session session = Session.on(borrowed, POOL)) {
                            Thread.currentThread().interrupt();
                            session.execute(takeLock);
                        }
                    },
                    work -> new Thread(work).start());

            cancelling.await();
            lock.execute("DO RELEASE_LOCK(DATABASE())");
            job.get();
        }

        assertThat(events).containsExactly("cancelled", "returned");
    }

    /** The driver's own pool takes a connection back as soon as it hears of the abort, and lends it if it is open. */
    @OnMariaDb
    void anAbortedConnectionIsDeadBeforeItReturnsToThePool(TestDatabase database) throws SQLException {
        AtomicBoolean wasDead = new AtomicBoolean();
        try (Connection real = database.connect();
                Session session = Session.on(
                        watched(real, method -> {
                            if (method.equals("Connection.abort")) {
                                wasDead.set(real.isClosed());
                            }
                        }),
                        POOL)) {
            assertThatThrownBy(() -> session.each("SELECT 1", row -> {
                        throw new IllegalStateException("The reader gives up.");
                    }))
                    .hasMessage("The reader gives up.");
        }

        assertThat(wasDead).isTrue();
    }

    private static Connection watched(Connection real, Listener listener) {
        return watched(Connection.class, real, listener);
    }

    private static <T> T watched(Class<T> type, T real, Listener listener) {
        return type.cast(Proxy.newProxyInstance(
                BorrowedConnectionTest.class.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    listener.before(type.getSimpleName() + "." + method.getName());
                    try {
                        Object result = method.invoke(real, arguments);
                        return method.getName().equals("createStatement")
                                ? watched(Statement.class, (Statement) result, listener)
                                : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
