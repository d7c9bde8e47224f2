package io.lading.internal.database;

import io.lading.HistoryEntry;
import io.lading.Lading;
import io.lading.LoadJob;
import io.lading.Message;
import io.lading.Mode;
import io.lading.Option;
import io.lading.Options;
import io.lading.ProgressListener;
import io.lading.WrongCallException;
import io.lading.database.DatabaseSource;
import io.lading.database.SourceTable;
import io.lading.database.SqlStatement;
import io.lading.database.Stage;
import io.lading.internal.database.server.StatementAdapter;
import io.lading.internal.database.server.TableName;
import io.lading.internal.database.server.TargetDatabases;
import io.lading.internal.database.server.TargetServer;
import io.lading.internal.database.sql.TableDdl;
import io.lading.internal.job.ProgressEvents;
import io.lading.internal.options.JobFactory;
import io.lading.internal.options.LadingCopier;
import io.lading.internal.scratch.ScratchFolder;
import io.lading.internal.server.ServerException;
import io.lading.internal.write.table.DestinationTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What stays the same through all attempts at a job: its options, its opened source, and its notes. */
public final class OpenJob {
    private final Lading lading;
    private final JobOptions options;
    private final DatabaseSource source;
    private final String ownDatabase;
    private final UnaryOperator<String> identity;
    private final ProgressListener progress;
    private final List<Stage> stages;
    private final Set<Message> notes = Collections.synchronizedSet(new LinkedHashSet<>());

    private OpenJob(
            Lading lading,
            JobOptions options,
            DatabaseSource source,
            String ownDatabase,
            UnaryOperator<String> identity,
            ProgressListener progress) {
        this.lading = lading;
        this.options = options;
        this.source = source;
        this.ownDatabase = ownDatabase;
        this.identity = identity;
        this.progress = progress;
        stages = List.copyOf(source.stages());
    }

    /** Opens the source, does the work, and closes the source. */
    public static <T> T run(Lading given, DatabaseSource.Opener opener, JobOptions options, Function<OpenJob, T> work) {
        ProgressListener progress = new ProgressEvents(given.unwrap(ProgressListener.class), null);
        Lading withLogin = TargetDatabases.withLogin(given, options.forLoads());
        boolean namesDatabase = withLogin != null;
        Lading lading = withLogin != null ? withLogin : given;
        JobFactory jobs = lading.unwrap(JobFactory.class);
        Options login = namesDatabase ? options.forLoads() : TargetDatabases.inNoDatabase(options.forLoads());
        // Making a job checks the options.
        try (ScratchFolder scratch =
                new ScratchFolder(jobs.job(LoadJob.of(login), false).tuning().tempFolder())) {
            ReadRetry retry = new ReadRetry();
            TargetDatabases.FirstContact contact = retry.run(() -> TargetDatabases.connect(jobs, login));
            TargetServer server = contact.server();
            server.close();
            String named = namesDatabase ? contact.database() : null;
            JobSourceRequest request = new JobSourceRequest(
                    options.given(), server.dialect(), named, new TargetLookups(jobs, login, retry), scratch, progress);
            try (DatabaseSource source = opener.open(request)) {
                request.requireTablesFound(source.name());
                String own = named != null ? named : server.identity(firstDatabaseOf(source));
                JobOptions complete =
                        named != null ? options : new JobOptions(options.given().with(Option.DATABASE, own));
                return work.apply(new OpenJob(lading, complete, source, own, server::identity, progress));
            }
        } catch (ServerException e) {
            throw e.explained();
        }
    }

    /** It keeps the ledger of a job that names no database. */
    private static String firstDatabaseOf(DatabaseSource source) {
        List<@Nullable String> named = new ArrayList<>();
        source.stages().forEach(stage -> stage.tables().forEach(table -> named.add(table.database())));
        source.stages()
                .forEach(stage ->
                        stage.statements().stream().limit(1).forEach(statement -> named.add(statement.database())));
        source.databaseOptions().keySet().stream()
                .filter(name -> !name.isEmpty())
                .sorted()
                .forEach(named::add);
        if (named.isEmpty() || named.contains(null)) {
            throw new WrongCallException("Neither the server's URL nor " + source.name()
                    + " names a database. Add one, as in mysql://user@host/database.");
        }
        return String.valueOf(named.get(0));
    }

    Lading lading() {
        return lading;
    }

    /** Its loads skip the triggers that {@link GuardedTriggers} has guarded. */
    Lading ladingWithoutTriggers() {
        return lading.unwrap(LadingCopier.class)
                .with(lading.unwrap(JobFactory.class).skippingGuardedTriggers());
    }

    JobOptions options() {
        return options;
    }

    DatabaseSource source() {
        return source;
    }

    List<Stage> stages() {
        return stages;
    }

    ProgressListener progress() {
        return progress;
    }

    String ownDatabase() {
        return ownDatabase;
    }

    String serverName() {
        return lading.unwrap(JobFactory.class).address(options.forLoads()).name();
    }

    /** Any thread may add one, and each is kept once. */
    void note(Message note) {
        notes.add(note);
    }

    void withdrawNote(Message note) {
        notes.remove(note);
    }

    List<Message> notes() {
        return new ArrayList<>(notes);
    }

    TargetDatabases.FirstContact connect() {
        return TargetDatabases.connect(lading.unwrap(JobFactory.class), options.forLoads());
    }

    StatementAdapter adapter(TargetServer server) {
        return new StatementAdapter(server, options.given(), this::note);
    }

    TableName nameOf(SourceTable table) {
        return new TableName(database(table.database()), identity.apply(table.name()));
    }

    String databaseOf(SqlStatement statement) {
        return database(statement.database());
    }

    private String database(@Nullable String name) {
        return name == null || name.isEmpty() ? ownDatabase : identity.apply(name);
    }

    /** The name in the bill. */
    String label(TableName table) {
        return table.database().equals(ownDatabase) ? table.table() : table.database() + "." + table.table();
    }

    /** Each table once, with its database if the source has several. */
    public List<String> tableNames() {
        List<SourceTable> tables =
                stages.stream().flatMap(stage -> stage.tables().stream()).toList();
        boolean hasSeveral =
                tables.stream().map(SourceTable::database).distinct().count() > 1;
        return tables.stream()
                .map(table ->
                        hasSeveral && table.database() != null ? table.database() + "." + table.name() : table.name())
                .distinct()
                .toList();
    }

    /** The tables that the source defines, in any stage. */
    List<TableName> definedTables() {
        return namesOfDefined(
                stages.stream().flatMap(stage -> stage.tables().stream()).toList());
    }

    List<TableName> namesOfDefined(List<SourceTable> tables) {
        return tables.stream()
                .filter(table -> !table.definition().isEmpty())
                .map(this::nameOf)
                .distinct()
                .toList();
    }

    /** Every database that the job writes to, its own first. */
    Set<String> databases() {
        Set<String> databases = new LinkedHashSet<>(List.of(ownDatabase));
        source.databaseOptions().keySet().forEach(name -> databases.add(database(name)));
        for (Stage stage : stages) {
            stage.tables().forEach(table -> databases.add(database(table.database())));
            stage.statements().forEach(statement -> databases.add(databaseOf(statement)));
        }
        databases.forEach(TargetDatabases::requireUsersOwn);
        return databases;
    }

    /** What follows a database's name in its CREATE; empty if the source does not say. */
    String definitionOf(String database) {
        return source.databaseOptions().entrySet().stream()
                .filter(each -> database(each.getKey()).equals(database))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse("");
    }

    static TableDdl ddl(SourceTable table, StatementAdapter adapter) {
        return new TableDdl(table.definition().stream().map(adapter::adapt).toList());
    }

    /** One table's part of a job of related tables, for a table of the target's own. */
    LoadJob load(SourceTable table, Mode mode) {
        return load(table, mode, Options.NONE, DestinationTable.NAMED);
    }

    /** The same for any destination, with the options that the tables would share if it is to be a job by itself. */
    LoadJob load(SourceTable table, Mode mode, Options shared, DestinationTable destination) {
        HistoryEntry.Kind kind = source.isLive() ? HistoryEntry.Kind.COPY : HistoryEntry.Kind.RESTORE;
        LoadJob load = LoadJob.of(
                        shared.with(options.forTable(table, nameOf(table).table(), mode)))
                .from(new TableRows(TableRows.of(table), kind, destination));
        // A dump's INSERT into a table that nothing defines is an error, where a query's rows define their own.
        return source.isLive() ? load : load.option(Option.NO_CREATE.word(), "true");
    }

    /** The options that lead a load to one of the job's databases. */
    Options optionsFor(String database, Options others) {
        return database.equals(ownDatabase) ? others : others.with(Option.DATABASE, database);
    }
}
