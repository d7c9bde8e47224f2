package io.lading;

import io.lading.internal.job.Job;
import io.lading.internal.load.Loader;
import io.lading.internal.options.JobServers;
import io.lading.internal.options.Jobs;
import io.lading.internal.options.Options;
import io.lading.internal.options.QualifiedTableName;
import io.lading.internal.options.SqoopOptions;
import io.lading.internal.server.DataSourceTarget;
import io.lading.spi.InputFile;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Runs jobs against one MySQL or MariaDB database.
 *
 * <pre>{@code
 * Bill bill = Lading.to(dataSource).load(LoadJob.into("orders").from(Path.of("orders.csv")));
 * }</pre>
 *
 * <p>It is immutable, safe for use by several threads, and holds nothing open between calls, so there is nothing to
 * close. A call blocks until its job is over, prints nothing, and fails with a {@link RefusedException}, a {@link
 * WrongCallException} or a {@link StoppedException}. Interrupting the thread stops the job, and the thread stays
 * interrupted.
 */
public final class Lading {
    private interface Database {
        JobServers reach(Options options, boolean loads, Cancellation cancellation);
    }

    private final Database database;
    private final ProgressListener listener;
    private final Cancellation cancellation;

    private Lading(Database database, ProgressListener listener, Cancellation cancellation) {
        this.database = database;
        this.listener = listener;
        this.cancellation = cancellation;
    }

    /**
     * Opens connections of its own for each job. TLS is verified unless the server is on this machine; a job's options,
     * such as {@code ssl-ca}, say more. Neither {@code ~/.my.cnf} nor {@code MYSQL_PWD} is read.
     *
     * @param url {@code mysql://user[:password]@host[:port]/db}, {@code mariadb://...} or a JDBC URL
     */
    public static Lading to(String url) {
        return to(url, null);
    }

    /** As {@link #to(String)}, with a password that needs no escaping, and overrules the URL's unless it is null. */
    public static Lading to(String url, @Nullable String password) {
        Objects.requireNonNull(url, "url");
        return to((options, loads, cancellation) -> JobServers.login(url, options, password, Map.of(), loads));
    }

    /**
     * Borrows connections, of MariaDB's or MySQL's driver, and gives each back as it came. One is enough; more are taken
     * only while they come at once. Lading commits, so it refuses a connection that is in a transaction.
     */
    public static Lading to(DataSource source) {
        Objects.requireNonNull(source, "source");
        return to((options, loads, cancellation) -> {
            for (Option option : options.given()) {
                if (option.group == Option.Group.LOGIN || option == Option.REPLICA) {
                    throw new WrongCallException(option + " needs a URL: a DataSource makes its own connections.");
                }
            }
            DataSourceTarget pool = new DataSourceTarget(source, cancellation::isCancelled);
            if (options.has(Option.DATABASE)) {
                pool.requireDatabase(JobServers.database(options));
            }
            return new JobServers(pool, List.of());
        });
    }

    private static Lading to(Database database) {
        return new Lading(database, ProgressListener.NONE, new Cancellation());
    }

    /** A copy whose jobs tell a listener how they are going. */
    public Lading reportingTo(ProgressListener progress) {
        return new Lading(database, Objects.requireNonNull(progress), cancellation);
    }

    /** A copy whose jobs and writers another thread can stop. */
    public Lading cancelledBy(Cancellation stop) {
        return new Lading(database, listener, Objects.requireNonNull(stop));
    }

    /** Loads the job's files. A failure's {@link LadingException#bill} says what is in the table. */
    public Bill load(LoadJob job) {
        return run(() ->
                Failures.requireSuccess(Loader.load(ofFiles(job, true), InputStream.nullInputStream(), listener)));
    }

    /** Reads and checks the job's files, and says what a load would do. Writes nothing, and throws for no bad row. */
    public Forecast plan(LoadJob job) {
        return run(() -> Loader.plan(ofFiles(job, false), InputStream.nullInputStream(), listener));
    }

    /** Compares every value of the job's files with the table. Writes nothing, and throws for no difference. */
    public Verification verify(LoadJob job) {
        return run(() -> {
            SqoopOptions.requireTable(job.options());
            return Loader.verify(ofFiles(job, false), InputStream.nullInputStream(), listener);
        });
    }

    /**
     * Starts a load of rows from code. Nothing connects before {@link RowWriter#commit}. The caller closes the writer.
     *
     * @param job names no files, and has no options for reading them
     * @param columns the names of each row's values, in order
     */
    public RowWriter writer(LoadJob job, String... columns) {
        if (!job.inputs().isEmpty() || columns.length == 0) {
            throw new WrongCallException("A writer takes a job with no files, and the name of at least one column.");
        }
        for (Option option : job.options().given()) {
            if (option.group == Option.Group.READING) {
                throw new WrongCallException(option + " is for reading files, and a writer reads none.");
            }
        }
        // Two writers with equal rows are two loads, where two files with equal content would be one.
        LoadJob named = job.options().has(Option.LOAD_ID) ? job : job.loadId("writer-" + UUID.randomUUID());
        return run(() -> new RowWriter(
                this, named, List.of(columns), resolve(named, true).tuning().tempFolder()));
    }

    Bill load(LoadJob job, Supplier<InputFile> rows) {
        return run(() -> Failures.requireSuccess(Loader.load(resolve(job, true), List.of(rows.get()), listener)));
    }

    Cancellation cancellation() {
        return cancellation;
    }

    private <T> T run(Supplier<T> work) {
        return cancellation.guard(() -> Failures.typed(work));
    }

    private Job ofFiles(LoadJob job, boolean loads) {
        if (job.inputs().isEmpty()) {
            throw new WrongCallException("The job names no files. Add them with from(...).");
        }
        return resolve(job, loads);
    }

    private Job resolve(LoadJob job, boolean loads) {
        Options options = QualifiedTableName.resolve(
                job.options(),
                given -> database.reach(given, false, cancellation).target());
        return Jobs.from(options, job.inputs(), database.reach(options, loads, cancellation), Map.of());
    }
}
