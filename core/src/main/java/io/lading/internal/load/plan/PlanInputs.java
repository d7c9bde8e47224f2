package io.lading.internal.load.plan;

import io.lading.internal.job.Job;
import io.lading.internal.job.ReplanReason;
import io.lading.internal.ledger.LoadRecord;
import io.lading.internal.mapping.MergeRule;
import io.lading.internal.server.Grants;
import io.lading.internal.server.ServerFacts;
import io.lading.internal.server.Table;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What the planner knows.
 *
 * @param isNew whether the table is yet to be created
 * @param columns the columns that the input feeds
 * @param fitsOneChunk whether the whole input is a single chunk
 * @param ascends whether a sample of the input is in the order of the given columns
 * @param isFar whether the server's answers take long to arrive
 * @param setbacks what earlier attempts have learned
 * @param resumed the way that an unfinished load took, which this one carries on
 */
public record PlanInputs(
        Job job,
        Table table,
        MergeRule rule,
        boolean isNew,
        boolean isEmpty,
        List<String> columns,
        boolean fitsOneChunk,
        Predicate<List<String>> ascends,
        ServerFacts server,
        boolean isFar,
        Grants grants,
        boolean hasLedger,
        boolean replicaFiltersTables,
        Set<ReplanReason> setbacks,
        LoadRecord.@Nullable Route resumed) {}
