package io.lading.internal.stream.event;

import io.lading.internal.stream.event.DdlRemoval.Kind;
import io.lading.stream.EventFormat;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells the cut-overs of gh-ost and pt-online-schema-change from DDL that takes rows away. These tools put an altered
 * copy with the same rows in a table's place, in one message or in two. One thread uses it.
 */
final class OnlineSchemaChanges {
    /** The tables that they make beside the one that they alter. */
    private static final Pattern TOOL_TABLE = Pattern.compile("_+(.+?)_(?:\\d{14}_)?(gho|ghc|del|new|old)");

    /** Debezium sends each pair of names in a RENAME TABLE as a statement of its own. */
    private final boolean splitsRenames;

    /** The full names of the tables that pt-online-schema-change has a copy of. It may drop such a table first. */
    private final Set<String> copied = new HashSet<>();

    /** The full names of the tables that were renamed or dropped, and whose copies have not taken their names yet. */
    private final Set<String> awaitingCopy = new HashSet<>();

    /**
     * What is left of a statement without its cut-overs.
     *
     * @param emptied the tables whose rows are gone from under their names
     * @param replaced the tables whose names other tables have taken, with rows that no event brought
     * @param unannounced the tables whose names their copies have taken, though no rename or drop of the original was seen
     */
    record Effect(List<SourceTable> emptied, List<SourceTable> replaced, List<SourceTable> unannounced) {}

    OnlineSchemaChanges(EventFormat format) {
        splitsRenames = format.isDebezium();
    }

    Effect effectOf(DdlRemoval ddl) {
        List<SourceTable> emptied = new ArrayList<>(ddl.sources());
        Effect effect = new Effect(emptied, new ArrayList<>(), new ArrayList<>());
        if (ddl.kind() == Kind.RENAME) {
            for (int pair = 0; pair < ddl.sources().size(); pair++) {
                rename(ddl.sources().get(pair), ddl.newNames().get(pair), ddl, effect);
            }
        } else if (ddl.kind() == Kind.CREATE) {
            SourceTable original = originalOf(emptied.get(0), "new");
            if (original != null) {
                copied.add(original.fullName());
            }
            // A table that is made anew where its copy was expected has lost its rows after all.
            emptied.removeIf(table -> !awaitingCopy.remove(table.fullName()));
        } else if (ddl.kind() == Kind.DROP) {
            ddl.sources().forEach(this::forgetCopy);
            if (emptied.size() == 1 && copied.remove(emptied.get(0).fullName())) {
                awaitingCopy.add(emptied.remove(0).fullName());
            }
        }
        emptied.removeIf(OnlineSchemaChanges::isToolTable);
        effect.replaced().removeIf(OnlineSchemaChanges::isToolTable);
        return effect;
    }

    private void rename(SourceTable from, SourceTable to, DdlRemoval ddl, Effect effect) {
        forgetCopy(from);
        boolean isAwaited = awaitingCopy.remove(to.fullName());
        if (isSame(originalOf(from, "gho|new"), to)) {
            if (!effect.emptied().removeIf(emptiedTable -> isSame(emptiedTable, to)) && !isAwaited) {
                effect.unannounced().add(to);
            }
        } else if (ddl.sources().size() == 1 && isSame(originalOf(to, splitsRenames ? "del|old" : "del"), from)) {
            effect.emptied().clear();
            awaitingCopy.add(from.fullName());
        } else if (!(isAwaited && isSame(originalOf(from, "del|old"), to))) {
            // The exception is a cut-over that is rolled back.
            effect.replaced().add(to);
        }
    }

    private void forgetCopy(SourceTable table) {
        SourceTable original = originalOf(table, "new");
        if (original != null) {
            copied.remove(original.fullName());
        }
    }

    /** The table that a tool's table with one of these endings belongs to; null for any other. */
    private static @Nullable SourceTable originalOf(SourceTable table, String endings) {
        Matcher name = TOOL_TABLE.matcher(Objects.toString(table.table(), ""));
        return name.matches() && name.group(2).matches(endings)
                ? new SourceTable(table.database(), table.schema(), name.group(1), table.members())
                : null;
    }

    private static boolean isSame(@Nullable SourceTable one, SourceTable other) {
        return one != null && one.isSameTable(other);
    }

    private static boolean isToolTable(SourceTable source) {
        return source.table() == null
                || source.isLadingTable()
                || TOOL_TABLE.matcher(source.table()).matches();
    }
}
