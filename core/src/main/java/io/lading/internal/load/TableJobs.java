package io.lading.internal.load;

import static java.util.Objects.requireNonNull;

import io.lading.LadingException;
import io.lading.Message;
import io.lading.Mode;
import io.lading.Option;
import io.lading.WrongCallException;
import io.lading.internal.job.Job;
import io.lading.internal.mapping.SqlNames;
import io.lading.internal.server.ServerException;
import io.lading.internal.server.Session;
import io.lading.internal.server.Sql;
import io.lading.internal.source.file.InputResolver;
import io.lading.internal.source.file.SkippedFiles;
import io.lading.internal.source.file.ZipArchives;
import io.lading.spi.InputFile;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Groups a job's files by the table that they are named after. */
public final class TableJobs {
    /** One table's share of the job's inputs. */
    public record TableFiles(String table, List<String> inputs) {}

    private static final String REFERENCES = "SELECT DISTINCT TABLE_NAME, REFERENCED_TABLE_NAME"
            + " FROM information_schema.KEY_COLUMN_USAGE"
            + " WHERE TABLE_SCHEMA = DATABASE() AND REFERENCED_TABLE_SCHEMA = DATABASE()";

    private final Map<String, TableFiles> jobs = new LinkedHashMap<>();
    private final Map<String, Set<String>> parents = new HashMap<>();

    private TableJobs(Job whole, SkippedFiles skipped) {
        if (whole.table() != null) {
            throw new WrongCallException(
                    Message.of("Give either ", Option.TABLE, " or ", Option.TABLE_PER_FILE, ", not both."));
        }
        Supplier<Path> noScratch = () -> {
            throw new WrongCallException(
                    Message.of(Option.TABLE_PER_FILE, " needs files: a stream has no name to give its table."));
        };
        List<InputFile> files =
                ZipArchives.expand(InputResolver.of(whole, InputStream.nullInputStream(), noScratch, skipped), skipped);
        try (Session session = Session.open(whole.target())) {
            UnaryOperator<String> identity =
                    session.number("SELECT @@lower_case_table_names") == 0 ? UnaryOperator.identity() : Sql::foldName;
            Map<String, List<InputFile>> groups = new LinkedHashMap<>();
            for (InputFile file : files) {
                groups.computeIfAbsent(identity.apply(table(file)), name -> new ArrayList<>())
                        .add(file);
            }
            groups.forEach((name, group) -> jobs.put(
                    name,
                    new TableFiles(
                            table(group.get(0)),
                            group.stream().map(InputFile::name).toList())));
            for (List<@Nullable String> row : session.rows(REFERENCES)) {
                String child = identity.apply(requireNonNull(row.get(0)));
                String parent = identity.apply(requireNonNull(row.get(1)));
                if (jobs.containsKey(parent) && !parent.equals(child)) {
                    parents.computeIfAbsent(child, name -> new TreeSet<>()).add(parent);
                }
            }
        } catch (ServerException e) {
            throw e.explained();
        }
    }

    /** In the order of the files, for work that writes nothing. */
    public static List<TableFiles> inFileOrder(Job whole, SkippedFiles skipped) {
        return List.copyOf(new TableJobs(whole, skipped).jobs.values());
    }

    /** Parents before their children, by the tables' foreign keys; to delete, children first. */
    public static List<TableFiles> inLoadOrder(Job whole, SkippedFiles skipped) {
        TableJobs tables = new TableJobs(whole, skipped);
        Set<String> placed = new LinkedHashSet<>();
        tables.jobs.keySet().forEach(table -> tables.place(table, new ArrayList<>(), placed));
        List<TableFiles> ordered =
                new ArrayList<>(placed.stream().map(tables.jobs::get).toList());
        if (whole.writing().mode() == Mode.DELETE) {
            Collections.reverse(ordered);
        }
        return ordered;
    }

    private void place(String table, List<String> waiting, Set<String> placed) {
        if (!placed.contains(table) && !waiting.contains(table)) {
            waiting.add(table);
            parents.getOrDefault(table, Set.of()).forEach(parent -> place(parent, waiting, placed));
            waiting.remove(table);
            placed.add(table);
        }
    }

    private static String table(InputFile file) {
        try {
            return SqlNames.table(null, List.of(file));
        } catch (LadingException e) {
            throw new WrongCallException(Message.of(
                    "The name of ",
                    file.name(),
                    " cannot be a table's. Rename the file, or load it with ",
                    Option.TABLE,
                    "."));
        }
    }
}
