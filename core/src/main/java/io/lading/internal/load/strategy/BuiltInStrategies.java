package io.lading.internal.load.strategy;

import io.lading.internal.load.plan.WriteStrategy;
import java.util.List;

/** Lists the strategies that every load may use. */
public final class BuiltInStrategies {
    /** In order of preference. */
    public static final List<WriteStrategy> ALL =
            List.of(new WorkTableStrategy(), InPlaceStrategy.ONE_TRANSACTION, InPlaceStrategy.CHUNK_BY_CHUNK);

    private BuiltInStrategies() {}
}
