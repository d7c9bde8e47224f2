package io.lading.internal.physical.load;

import static java.util.Objects.requireNonNull;

import io.lading.Message;
import io.lading.internal.job.ReplanReason;
import io.lading.internal.load.context.TableRole;
import io.lading.internal.load.context.TargetConnection;
import io.lading.internal.load.plan.Plan;
import io.lading.internal.load.plan.PlanExplanation;
import io.lading.internal.load.plan.PlanInputs;
import io.lading.internal.load.plan.TableWrite;
import io.lading.internal.load.plan.WriteRequest;
import io.lading.internal.load.plan.WriteStrategy;
import io.lading.internal.load.prepare.PreparedInput;
import io.lading.internal.load.strategy.PrivateTableStrategy;
import io.lading.internal.load.strategy.WorkTableStrategy;
import io.lading.internal.mapping.MergeRule;
import io.lading.internal.physical.value.IndexKeyEncoders;
import io.lading.internal.physical.value.StoredRowEncoders;
import io.lading.internal.server.catalog.Table;
import io.lading.internal.write.sql.TransportLog;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Fills a work table with a file that Lading builds. All before and after that is as for any work table. */
final class PhysicalStrategy implements WriteStrategy {
    /** Among a table's options, those under which its rows are not in one plain file in the database's folder. */
    private static final Pattern OTHER_STORAGE = Pattern.compile(
            "'(?:[^'\\\\]|\\\\.)*+'|(ROW_FORMAT=(?!DYNAMIC)\\w+|KEY_BLOCK_SIZE|COMPRESSION(?!='none')|PAGE_COMPRESSED"
                    + "|ENCRYPTED(?!`?='?NO)|ENCRYPTION(?!='N')|TABLESPACE|DATA DIRECTORY|SYSTEM VERSIONING"
                    + "|PARTITION BY|AUTOEXTEND_SIZE)",
            Pattern.CASE_INSENSITIVE);

    private final TargetConnection target;
    private final TableRole role;
    private final boolean fillsPrivateTable;
    private final WriteStrategy wrapped;

    PhysicalStrategy(TargetConnection target, TableRole role) {
        this.target = target;
        this.role = role;
        fillsPrivateTable = target.destination().isPrivate();
        wrapped = fillsPrivateTable
                ? new PrivateTableStrategy(true, TablespaceSender::new)
                : new WorkTableStrategy(TablespaceSender::new);
    }

    @Override
    public boolean accepts(PlanInputs inputs, PlanExplanation explanation) {
        Message obstacle = obstacle(inputs);
        if (obstacle != null) {
            explanation.caution("The table is loaded by SQL, because ", obstacle, ".");
            return false;
        }
        explanation.reason(
                "Lading builds the InnoDB file of a work table, which the server imports, checks and renames into place.");
        UnprovableIndexes.of(inputs.table(), target.session().flavor())
                .sentences()
                .forEach(explanation::reason);
        return true;
    }

    /** Why the table must go by SQL, as a clause; null if nothing is known against a file. */
    @Nullable
    Message obstacle(PlanInputs inputs) {
        String inLoad = obstacleInLoad(inputs);
        if (inLoad != null) {
            return Message.of(inLoad);
        }
        Message inSwap = fillsPrivateTable ? null : WorkTableStrategy.obstacle(inputs);
        return inSwap != null
                ? inSwap
                : obstacleInTable(inputs).map(clause -> Message.of(clause)).orElse(null);
    }

    private @Nullable String obstacleInLoad(PlanInputs inputs) {
        if (role != TableRole.ALONE && fillsPrivateTable) {
            return "that is faster for so few rows";
        }
        if (!inputs.isNew() && !inputs.fillsWholeTable()) {
            return "the load does not replace all its rows";
        }
        if (role != TableRole.ALONE) {
            return role == TableRole.WAITS_FOR_CHILDREN
                    ? "foreign keys point at it"
                    : "it shares a transaction with the rest of the job";
        }
        if (inputs.rule().takesDeletes()) {
            return "the input may hold deletes";
        }
        if (inputs.resumed() != null && !inputs.resumed().workTable()) {
            return "an unfinished load has begun it that way";
        }
        return inputs.history().findings().get(ReplanReason.FILE_UNPROVEN);
    }

    private Optional<String> obstacleInTable(PlanInputs inputs) {
        Table table = inputs.table();
        // A table that Lading designs names no storage option.
        if (!inputs.isNew() || fillsPrivateTable) {
            if (!table.definition().isInnoDb()) {
                return Optional.of("it is no InnoDB table");
            }
            String sql = table.definition().sql();
            Matcher option = OTHER_STORAGE.matcher(sql).region(sql.indexOf("\n) ENGINE="), sql.length());
            while (option.find()) {
                if (option.group(1) != null) {
                    return Optional.of("its definition has " + option.group(1));
                }
            }
        }
        if (table.primaryKey().isEmpty()) {
            return Optional.of("it has no primary key");
        }
        if (!keepsKeysApart(table, inputs.rule())) {
            return Optional.of("no unique index on NOT NULL columns tells its rows' keys apart");
        }
        return StoredRowEncoders.reasonAgainst(target.session(), table)
                .or(() -> table.primaryKey().stream()
                        .flatMap(name ->
                                IndexKeyEncoders.reasonAgainst(
                                        requireNonNull(table.column(name)),
                                        target.session().flavor())
                                        .stream())
                        .findFirst());
    }

    /** Whether rows that the table's unique indexes take are sure not to match each other by the job's key. */
    private static boolean keepsKeysApart(Table table, MergeRule rule) {
        return rule.key().isEmpty()
                || table.uniqueIndexes().stream()
                        .anyMatch(index -> rule.matchedColumns().containsAll(index.columns())
                                && index.columns().stream()
                                        .noneMatch(name -> requireNonNull(table.column(name))
                                                .nullable()));
    }

    @Override
    public String summary() {
        return wrapped.summary();
    }

    @Override
    public boolean usesWorkTable() {
        return wrapped.usesWorkTable();
    }

    @Override
    public boolean commitsEachChunk() {
        return wrapped.commitsEachChunk();
    }

    @Override
    public boolean buildsWholeTable() {
        return true;
    }

    @Override
    public String transport(String usual) {
        return TransportLog.IMPORT;
    }

    @Override
    public List<String> statements(PreparedInput input, Plan plan, TargetConnection target) {
        List<String> statements = new ArrayList<>(wrapped.statements(input, plan, target));
        if (!statements.isEmpty()) {
            Table table = input.table();
            List<String> own = new ArrayList<>(
                    TablespaceImport.statements(target.workTable().name()));
            own.addAll(target.workTable()
                    .indexStatements(
                            table.definition(),
                            UnprovableIndexes.of(table, target.session().flavor())
                                    .clauses()));
            // The first creates the work table.
            statements.addAll(1, own);
        }
        return statements;
    }

    @Override
    public TableWrite open(WriteRequest request) {
        return wrapped.open(request);
    }
}
