package io.lading.internal.remote;

import io.lading.StoppedException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Runs requests in the background, on threads that end by themselves when idle. */
final class RequestPool {
    private static final int AT_ONCE = 16;

    private final ThreadPoolExecutor threads =
            new ThreadPoolExecutor(AT_ONCE, AT_ONCE, 5, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), work -> {
                Thread thread = new Thread(work, "lading-remote");
                thread.setDaemon(true);
                return thread;
            });

    RequestPool() {
        threads.allowCoreThreadTimeOut(true);
    }

    <T> Future<T> start(Callable<T> request) {
        return threads.submit(request);
    }

    static <T> T await(Future<T> request) {
        try {
            return request.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoppedException("Stopped while waiting for input.", e);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e);
        }
    }
}
