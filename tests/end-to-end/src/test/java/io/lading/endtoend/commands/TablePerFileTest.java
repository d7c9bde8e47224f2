package io.lading.endtoend.commands;

import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner;
import io.lading.testkit.OnBothServers;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;

class TablePerFileTest {
    private static final String EACH = "--table-per-file";

    @TempDir
    Path folder;

    /** By name, each child comes before its parent. */
    private LadingRunner shop(TestDatabase database) {
        database.execute(
                "CREATE TABLE users (id INT PRIMARY KEY, boss INT, FOREIGN KEY (boss) REFERENCES users (id))",
                "CREATE TABLE orders (id INT PRIMARY KEY, buyer INT, FOREIGN KEY (buyer) REFERENCES users (id))",
                "CREATE TABLE items (id INT PRIMARY KEY, purchase INT, FOREIGN KEY (purchase) REFERENCES orders (id))");
        LadingRunner lading = LadingRunner.on(database, folder);
        lading.file("in/items.csv", "id,purchase\n100,10\n");
        lading.file("in/orders.csv", "id,buyer\n10,1\n");
        lading.file("in/later/orders.tsv", "id\tbuyer\n11\t2\n");
        lading.file("in/users.csv", "id,boss\n1,\n2,\n");
        return lading;
    }

    @OnBothServers
    void parentsAreLoadedFirstAndDeletedLast(TestDatabase database) {
        LadingRunner lading = shop(database);

        assertThat(tables(lading.plan(input(), EACH).exits(0)))
                .containsExactly("users done", "orders done", "items done");
        LadingRunner.Result load = lading.load(input(), EACH).exits(0);

        assertThat(tables(load)).containsExactly("users done", "orders done", "items done");
        assertThat(load.counts()).containsExactly(5L, 0L, 0L, 0L, 0L);
        assertThat(LadingRunner.rows(database, "SELECT * FROM orders ORDER BY id"))
                .containsExactly("10|1", "11|2");
        lading.verify(input(), EACH).exits(0);

        database.execute("UPDATE items SET purchase = 11");
        assertThat(tables(lading.verify(input(), EACH).exits(1)))
                .containsExactly("items refused", "orders done", "users done");

        assertThat(tables(lading.load(input(), EACH, "--mode", "delete").exits(0)))
                .containsExactly("users done", "orders done", "items done");
        assertThat(database.value("SELECT COUNT(*) FROM users")).isEqualTo("0");
    }

    @OnMariaDb
    void aBadValueInOneTableKeepsAllOutUntilItIsFixed(TestDatabase database) {
        LadingRunner lading = shop(database);
        lading.file("in/orders.csv", "id,buyer\n10,x\n");

        LadingRunner.Result stopped = lading.load(input(), EACH).exits(1);

        assertThat(tables(stopped)).containsExactly("orders refused");
        assertThat(stopped.json()).containsEntry("not_started", List.of("users", "items"));
        assertThat(stopped.err()).contains("Stopped at table orders.", "Every table of the job is untouched.");

        lading.file("in/orders.csv", "id,buyer\n10,1\n");
        assertThat(tables(lading.load(input(), EACH).exits(0)))
                .containsExactly("users done", "orders done", "items done");
        assertThat(lading.load(input(), EACH).exits(0).text("status")).isEqualTo("already_loaded");
        assertThat(LadingRunner.rows(database, "SELECT * FROM items")).containsExactly("100|10");
    }

    @OnMariaDb
    void eachTableHasItsBillItsRejectsAndItsPartOfTheReport(TestDatabase database) {
        LadingRunner lading = LadingRunner.on(database, folder);
        lading.file("in/a.csv", "n,m\n1,2\n3,4\n5\n");
        lading.file("in/day=7/b.csv", "word,size\nx,1\ny,2\nz\n");
        Path report = folder.resolve("all.html");

        LadingRunner.Result load = TextCommands.call(
                        lading,
                        "load",
                        input(),
                        EACH,
                        "--load-id",
                        "one",
                        "--max-rejects",
                        "1",
                        "--rejects",
                        folder + "/bad",
                        "--report",
                        report.toString())
                .exits(0);

        assertThat(load.out())
                .containsSubsequence(
                        "a      loaded     3         2         1",
                        "b      loaded",
                        "Total             6         4         2");
        assertThat(LadingRunner.rows(database, "SELECT word, day FROM b ORDER BY word"))
                .containsExactly("x|7", "y|7");
        assertThat(folder.resolve("bad/a/a.csv")).hasContent("n,m\n5\n");
        assertThat(folder.resolve("bad/b/_reasons.jsonl")).content().contains("b.csv");
        assertThat(report).content().containsSubsequence("<h1>a ", "<h1>b ");
    }

    @OnMariaDb
    void whatCannotBeNamedIsRefusedAtOnce(TestDatabase database) {
        LadingRunner lading = shop(database);
        assertThat(lading.load(input(), EACH, "--table", "t").exits(2).err()).contains("not both");
        assertThat(lading.call("load", "-", InputStream.nullInputStream(), List.of(EACH))
                        .exits(2)
                        .err())
                .contains("a stream has no name");
        assertThat(database.value("SELECT COUNT(*) FROM users")).isEqualTo("0");
    }

    private String input() {
        return folder.resolve("in").toString();
    }

    @SuppressWarnings("unchecked")
    private static List<String> tables(LadingRunner.Result result) {
        return ((List<Map<String, Object>>) result.json().get("tables"))
                .stream()
                        .map(table -> table.get("table") + " " + table.get("status"))
                        .toList();
    }
}
