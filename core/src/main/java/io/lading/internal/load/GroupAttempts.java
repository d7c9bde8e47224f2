package io.lading.internal.load;

import io.lading.LadingException;
import io.lading.internal.load.context.ReplanHistory;
import io.lading.internal.load.context.TableRole;
import io.lading.internal.load.context.TargetConnection;
import io.lading.internal.rejects.TooManyRejects;
import io.lading.internal.server.ServerException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tables that share a connection and are retried together. It knows which of them a failure belongs to. */
final class GroupAttempts {
    /** A value that belongs to one of the tables. */
    interface OfTable {
        TableLoad table();
    }

    /** One table's part in an attempt. */
    record Attempt(TableLoad table, TargetConnection target, ReplanHistory history) implements OfTable {}

    private final List<TableLoad> tables;
    private final RetryLoop retry;
    private TableLoad current;

    GroupAttempts(List<TableLoad> tables) {
        this.tables = tables;
        current = tables.get(0);
        retry = new RetryLoop(
                tables.stream().map(TableLoad::context).toList(),
                () -> tables.stream().map(TableLoad::state).toList(),
                reason -> tables.forEach(table -> table.beforeReplan(reason)));
    }

    /** Makes attempts until one is done. Returns false if they end in a failure, which its table then holds. */
    boolean run(Consumer<List<Attempt>> attempt) {
        try {
            retry.untilDone((connection, history) -> {
                List<Attempt> attempts = IntStream.range(0, tables.size())
                        .mapToObj(table -> new Attempt(
                                tables.get(table), connection.targets().get(table), history))
                        .toList();
                runOrUndo(attempt, attempts);
            });
            return true;
        } catch (LadingException e) {
            current.fail(e);
            return false;
        }
    }

    private void runOrUndo(Consumer<List<Attempt>> attempt, List<Attempt> attempts) {
        try {
            attempt.accept(attempts);
        } catch (TooManyRejects | LadingException | ServerException e) {
            attempts.forEach(each -> each.table().undoEarlierAttempts(each.target(), e));
            throw e instanceof TooManyRejects tooMany ? current.bill().refusalFor(tooMany) : e;
        }
    }

    /** Steps 1 to 4 for each table. Those that are loaded already drop out. */
    List<PlannedLoad> recoverAndPlan(List<Attempt> attempts, TableRole role) {
        Supplier<List<PlannedLoad>> planning =
                () -> map(attempts, attempt -> attempt.table().recoverAndPlan(attempt, role));
        return attempts.size() == 1
                ? planning.get()
                : attempts.get(0).target().catalog().scanningForeignKeysOnce(planning);
    }

    /** Takes a step for each table in turn. */
    <T extends OfTable> void forEach(List<T> values, Consumer<T> step) {
        for (T value : values) {
            current = value.table();
            try {
                step.accept(value);
            } finally {
                current.context().listener().stepEnded(current.context().table());
            }
        }
    }

    /** The same for a step with a result, which is null for a table that needs no further step. */
    <T extends OfTable, R> List<R> map(List<T> values, Function<T, @Nullable R> step) {
        List<R> results = new ArrayList<>();
        forEach(values, value -> Optional.ofNullable(step.apply(value)).ifPresent(results::add));
        return results;
    }
}
