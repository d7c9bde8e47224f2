package io.lading.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner.Result;
import io.lading.testkit.FaultProxy;
import io.lading.testkit.FaultProxy.Moment;
import io.lading.testkit.TestDatabase;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A call on a thread of its own. */
public final class BackgroundJob {
    private final CompletableFuture<Result> result = new CompletableFuture<>();
    private final Thread thread;

    public BackgroundJob(Supplier<Result> call) {
        thread = new Thread(() -> result.completeAsync(call, Runnable::run), "call");
        thread.setDaemon(true);
    }

    /**
     * Loads until a statement, and there loses the server for good. The server sees just what it sees of a kill. The
     * load is told to stop, or it would wait half a minute for the server to come back.
     */
    public static Result stoppedAt(
            TestDatabase database,
            LadingRunner lading,
            Moment moment,
            int nth,
            String pattern,
            String input,
            String... options) {
        try (FaultProxy proxy = new FaultProxy(database)) {
            BackgroundJob load = new BackgroundJob(() -> lading.through(proxy).load(input, options));
            proxy.at(moment, nth, pattern, () -> load.strand(proxy));
            Result result = load.start().await();
            assertThat(proxy.fired()).as("%s, in %s", pattern, result).isOne();
            return result;
        }
    }

    public BackgroundJob start() {
        thread.start();
        return this;
    }

    public void interrupt() {
        thread.interrupt();
    }

    public void strand(FaultProxy proxy) {
        thread.interrupt();
        proxy.goDown();
    }

    public Result await() {
        return result.orTimeout(3, TimeUnit.MINUTES).join();
    }

    public static void pause(Duration time) {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
