package io.lading.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lading.Bill;
import io.lading.JobReport;
import io.lading.JobStatus;
import io.lading.Lading;
import io.lading.LoadJob;
import io.lading.MappingProblem;
import io.lading.MultiTableBill;
import io.lading.MultiTableJob;
import io.lading.Option;
import io.lading.Options;
import io.lading.Preview;
import io.lading.Progress;
import io.lading.ProgressListener;
import io.lading.Step;
import io.lading.TableDescription;
import io.lading.TableDescription.ColumnDescription;
import io.lading.TableDescription.IndexDescription;
import io.lading.TableSummary;
import io.lading.WrongCallException;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.io.TempDir;

/** What a command line, a web page or a plug-in needs beyond a plain load. */
class FrontDoorApiTest {
    @TempDir
    Path folder;

    @OnMariaDb
    void aMapOfOptionsLoadsStandardInputAndTellsItsProgress(TestDatabase database) {
        List<Progress> heard = new CopyOnWriteArrayList<>();
        Lading lading = Lading.to(database.url()).reportingTo(new ProgressListener() {
            @Override
            public void progress(Progress progress) {
                heard.add(progress);
            }
        });
        LoadJob job = LoadJob.of(Map.of("table", "t", "delimiter", ";", "set.1", "a=x", "set.2", "b=y"))
                .fromStandardInput(new ByteArrayInputStream("id;v\n1;one\n2;two\n".getBytes(UTF_8)));

        Bill bill = lading.load(job);

        assertThat(database.rows("SELECT v, a, b FROM t WHERE id = 2")).containsExactly(List.of("two", "x", "y"));
        assertThat(heard).allMatch(progress -> "t".equals(progress.table()));
        assertThat(heard).anyMatch(progress -> progress.step() == Step.LOADING);
        assertThat(heard).anyMatch(progress -> progress.rows() == 2);
        assertThat(JobReport.of(bill).toJson())
                .startsWith("{\"status\":\"done\",\"error\":null,\"server\":")
                .contains("\"read\":2,\"inserted\":2,");
    }

    @OnMariaDb
    void aFailedLoadHasABill(TestDatabase database) throws IOException {
        database.execute("CREATE TABLE t (id INT PRIMARY KEY)");
        Lading lading = Lading.to(database.url());
        LoadJob job = LoadJob.into("t").from(Files.writeString(folder.resolve("t.csv"), "id\n1\nx\u202E\n"));

        JobReport refused = JobReport.of(lading.tryLoad(job));
        Bill misspelt = lading.tryLoad(job.option("mode", "upsret"));

        assertThat(refused.status()).isEqualTo(JobStatus.REFUSED);
        assertThat(refused.toJson()).contains("\"line\":3", "x\\u202E");
        assertThat(misspelt.server()).isEqualTo(lading.server());
        assertThat(misspelt.failure()).isInstanceOf(WrongCallException.class).hasMessageContaining("upsert?");
    }

    @OnMariaDb
    void tablesLoadParentsFirstAndStopAtAFailure(TestDatabase database) throws IOException {
        database.execute("CREATE TABLE parent (id INT PRIMARY KEY)");
        database.execute("CREATE TABLE child (id INT PRIMARY KEY, p INT, FOREIGN KEY (p) REFERENCES parent (id))");
        Files.writeString(folder.resolve("child.csv"), "id,p\n1,x\n");
        Files.writeString(folder.resolve("parent.csv"), "id\n7\n");
        Files.writeString(folder.resolve("zones.csv"), "id\n1\n");
        MultiTableJob job =
                Lading.to(database.url()).tablePerFile(LoadJob.of(Options.NONE).from(folder));

        assertThat(job.plan().error())
                .hasValueSatisfying(error -> assertThat(error.toString()).endsWith(": child."));
        MultiTableBill stopped = job.load();
        Files.writeString(folder.resolve("child.csv"), "id,p\n1,7\n");
        MultiTableBill resumed = job.load();

        assertThat(stopped.stoppedAt()).isEqualTo("child");
        assertThat(stopped.notStarted()).containsExactly("parent", "zones");
        assertThat(resumed.bills())
                .extracting(Bill::status)
                .containsExactly(Bill.Status.DONE, Bill.Status.DONE, Bill.Status.DONE);
        assertThat(job.verify().status()).isEqualTo(JobStatus.DONE);
    }

    @OnMariaDb
    void aPreviewNeedsNoValidMapping(TestDatabase database) throws IOException {
        database.execute("CREATE TABLE t (id INT)");
        Path file = Files.writeString(folder.resolve("t.csv"), "id,extra\n" + "1,x\n".repeat(30));

        Preview preview = Lading.to(database.url()).preview(LoadJob.into("t").from(file));

        assertThat(preview.rows()).hasSize(20);
        assertThat(preview.problems()).extracting(MappingProblem::field).containsExactly("extra");
    }

    @OnMariaDb
    void theCatalogAndStatisticsAreRecords(TestDatabase database) throws SQLException {
        database.execute("CREATE TABLE t (id INT PRIMARY KEY, n INT DEFAULT 5)");
        Lading lading = Lading.to(database.url());
        try (Connection connection = lading.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("INSERT INTO t VALUES (1, NULL), (2, 9)");
        }

        assertThat(lading.tables()).containsExactly(new TableSummary("t", false, "InnoDB", 2L));
        TableDescription table = lading.describe("t").orElseThrow();
        assertThat(table.columns()).last().isEqualTo(new ColumnDescription("n", "int(11)", true, "5", null, ""));
        assertThat(table.indexes()).containsExactly(new IndexDescription("PRIMARY", true, "id"));
        assertThat(lading.describe("missing")).isEmpty();
        assertThat(lading.statistics("t").columns().get(1).nulls()).isEqualTo(1);
    }

    @OnMariaDb
    void aSharedLoginReadsItsFilesOnce(TestDatabase database) throws IOException {
        Path optionFile = Files.writeString(folder.resolve("my.cnf"), "[client]\n");
        Options options = Options.NONE.with(Option.DEFAULTS_FILE, optionFile.toString());
        Lading lading = Lading.to(database.url()).withLogin(options);
        LoadJob job = LoadJob.of(options).from(Files.writeString(folder.resolve("t.csv"), "id\n1\n"));
        Files.delete(optionFile);

        assertThat(lading.load(job).counts().inserted()).isEqualTo(1);
        assertThatThrownBy(() -> Lading.to(database.url()).load(job)).hasMessageContaining("my.cnf");
    }

    @OnMariaDb
    void aServerOnDemandIsNotStartedForAMissingFile(TestDatabase database) {
        AtomicInteger starts = new AtomicInteger();
        Lading lading = Lading.toServerOnDemand("the test server", () -> {
            starts.incrementAndGet();
            return database.url();
        });

        Bill bill = lading.tryLoad(LoadJob.into("t").from(folder.resolve("missing.csv")));

        assertThat(bill.server()).isEqualTo("the test server");
        assertThat(bill.failure()).hasMessageContaining("no such file");
        assertThat(starts).hasValue(0);
        assertThat(lading.tables()).isEmpty();
    }
}
