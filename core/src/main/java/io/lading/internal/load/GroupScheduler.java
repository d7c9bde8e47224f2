package io.lading.internal.load;

import static java.util.Objects.requireNonNull;

import io.lading.internal.job.WorkerPool;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;

/** Runs a job's groups side by side, each once those that it must follow are done. */
final class GroupScheduler {
    private GroupScheduler() {}

    /**
     * After a failure no further group starts, and those under way run to their end.
     *
     * @param groups in an order that {@code follows} allows
     * @param follows the tables that must be done before a given table, if they are among the groups'
     * @param step returns false for a failure
     * @return whether every group is done
     */
    static boolean run(
            List<GroupLoad> groups,
            Function<TableLoad, Set<TableLoad>> follows,
            int atOnce,
            Predicate<GroupLoad> step) {
        if (atOnce == 1 || groups.size() <= 1) {
            return groups.stream().allMatch(step);
        }
        List<GroupLoad> waiting = new ArrayList<>(groups);
        Set<TableLoad> notDone = new HashSet<>();
        groups.forEach(group -> notDone.addAll(group.tables()));
        IdentityHashMap<Future<Boolean>, GroupLoad> running = new IdentityHashMap<>();
        ExecutorService threads = Executors.newFixedThreadPool(atOnce, task -> new Thread(task, "lading-table"));
        CompletionService<Boolean> results = new ExecutorCompletionService<>(threads);
        boolean hasFailed = false;
        try {
            do {
                for (Iterator<GroupLoad> next = waiting.iterator();
                        next.hasNext() && !hasFailed && running.size() < atOnce; ) {
                    GroupLoad group = next.next();
                    if (group.tables().stream()
                            .flatMap(table -> follows.apply(table).stream())
                            .noneMatch(other ->
                                    notDone.contains(other) && !group.tables().contains(other))) {
                        next.remove();
                        running.put(results.submit(() -> step.test(group)), group);
                    }
                }
                Future<Boolean> result = results.take();
                requireNonNull(running.remove(result)).tables().forEach(notDone::remove);
                hasFailed |= !WorkerPool.await(result);
            } while (!running.isEmpty() || (!waiting.isEmpty() && !hasFailed));
            return !hasFailed;
        } catch (InterruptedException e) {
            throw WorkerPool.stopped(e);
        } finally {
            threads.shutdownNow();
            awaitEnd(threads);
        }
    }

    /** The bills are final only once every table's thread has ended, which an interrupt makes it do promptly. */
    private static void awaitEnd(ExecutorService threads) {
        boolean wasInterrupted = Thread.interrupted();
        while (!threads.isTerminated()) {
            try {
                threads.awaitTermination(1, TimeUnit.MINUTES);
            } catch (InterruptedException e) {
                wasInterrupted = true;
            }
        }
        if (wasInterrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
