package io.lading.endtoend.commands;

import static io.lading.harness.LadingRunner.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lading.Lading;
import io.lading.LoadJob;
import io.lading.harness.LadingRunner;
import io.lading.testkit.OnBothServers;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.mariadb.jdbc.MariaDbDataSource;

/** {@code --table shop.orders} is a database and a table, unless it is in backticks or a table has that very name. */
class QualifiedTableNameTest {
    private static final String ROW = "id,v\n1,a\n";

    @TempDir
    Path folder;

    private static LadingRunner.Result run(String... words) {
        return LadingRunner.run(Map.of(), List.of(words));
    }

    @OnBothServers
    void everyCommandFindsTheOtherDatabase(TestDatabase database) {
        try (TestDatabase shop = database.server().newDatabase()) {
            LadingRunner lading = LadingRunner.on(database, folder);
            String table = shop.name() + ".orders";
            String input = lading.file("in.csv", ROW);

            lading.plan(input, "--table", table).exits(0);
            lading.load(input, "--table", table, "--key", "id").exits(0);
            lading.verify(input, "--table", table).exits(0);
            lading.streamText("jsonl", List.of("{\"id\":2,\"v\":\"b\"}"), "--table", table)
                    .exits(0);
            String job = "input: " + lading.file("more.csv", "id,v\n3,c\n") + "\ntable: " + table + "\n";
            run("run", lading.file("job.yaml", job), "--to", database.url()).exits(0);
            run("describe", table, "--to", database.url()).exits(0);
            run("stats", table, "--to", database.url()).exits(0);

            assertThat(rows(shop, "SELECT * FROM orders")).containsExactly("1|a", "2|b", "3|c");
            assertThat(rows(database, "SHOW TABLES")).isEmpty();
        }
    }

    @OnBothServers
    void backticksOrAnExistingTableKeepTheDot(TestDatabase database) {
        LadingRunner lading = LadingRunner.on(database, folder);
        String table = database.name() + ".orders";
        lading.loadText(ROW, "--table", "`" + table + "`").exits(0);
        lading.loadText("id,v\n2,b\n", "--table", table).exits(0);
        lading.loadText("id,v\n3,c\n", "--table", "`" + database.name() + "`.orders")
                .exits(0);

        assertThat(rows(database, "SELECT * FROM `" + table + "`")).containsExactly("1|a", "2|b");
        assertThat(rows(database, "SELECT * FROM orders")).containsExactly("3|c");
    }

    @OnMariaDb
    void aMissingDatabaseIsCreatedOnlyWhenAskedFor(TestDatabase database) {
        LadingRunner lading = LadingRunner.on(database, folder);
        String missing = database.name() + "_new";
        assertThat(lading.loadText(ROW, "--table", missing + ".orders").exits(1).err())
                .contains("--table '`" + missing + "`.orders'", "--table '`" + missing + ".orders`'");
        assertThat(lading.loadText(ROW, "--table", "a.b.c").exits(2).err()).contains("--table '`a.b.c`'");

        lading.loadText(ROW, "--table", "`" + missing + "`.orders").exits(0);
        assertThat(rows(database, "SELECT * FROM " + missing + ".orders")).containsExactly("1|a");
        database.execute("DROP DATABASE " + missing);
    }

    @OnMariaDb
    void theUrlNeedsNoDatabaseOfItsOwn(TestDatabase database) {
        String table = database.name() + ".t";
        new LadingRunner(database.url().replace("/" + database.name(), ""), folder)
                .loadText(ROW, "--table", table)
                .exits(0);
        new LadingRunner(database.url().replace(database.name(), "absent"), folder)
                .loadText("id,v\n2,b\n", "--table", table)
                .exits(0);
        assertThat(rows(database, "SELECT * FROM t")).containsExactly("1|a", "2|b");
    }

    @OnMariaDb
    void aStreamsPatternTakesAFixedDatabase(TestDatabase database) {
        try (TestDatabase shop = database.server().newDatabase()) {
            LadingRunner lading = LadingRunner.on(database, folder);
            List<String> events =
                    List.of("{\"database\":\"d\",\"table\":\"orders\",\"type\":\"insert\",\"data\":{\"id\":1}}");
            lading.streamText("maxwell", events, "--key", "id", "--table", shop.name() + ".${source.table}")
                    .exits(0);
            assertThat(rows(shop, "SELECT * FROM orders")).containsExactly("1");

            String[] dotted = {"--key", "id", "--table", "${source.db}.${source.table}"};
            lading.streamText("maxwell", events, dotted).exits(2);
            database.execute("CREATE TABLE `d.orders` (id INT PRIMARY KEY)");
            lading.streamText("maxwell", events, dotted).exits(0);
            assertThat(rows(database, "SELECT * FROM `d.orders`")).containsExactly("1");
        }
    }

    @OnMariaDb
    void theLibraryReadsTheNameAlike(TestDatabase database) throws SQLException {
        try (TestDatabase shop = database.server().newDatabase()) {
            Path input = Path.of(LadingRunner.on(database, folder).file("in.csv", ROW));
            LoadJob other = LoadJob.into(shop.name() + ".orders").from(input);
            Lading.to(database.url()).load(other);
            assertThat(rows(shop, "SELECT * FROM orders")).containsExactly("1|a");

            Lading pooled = Lading.to(new MariaDbDataSource(
                    "jdbc:mariadb://127.0.0.1:" + database.server().port() + "/" + database.name() + "?user=root"));
            pooled.load(LoadJob.into(database.name() + ".orders").from(input));
            assertThat(rows(database, "SELECT * FROM orders")).containsExactly("1|a");
            assertThatThrownBy(() -> pooled.load(other)).hasMessageContaining("needs a URL");
        }
    }
}
