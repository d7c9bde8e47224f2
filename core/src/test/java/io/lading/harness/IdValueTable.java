package io.lading.harness;

import static io.lading.harness.LadingRunner.rows;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.testkit.ServerKind;
import io.lading.testkit.TestDatabase;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Inputs for table {@code t (id, v)}, in which {@code v} is seven times {@code id}, and looks at the outcome. */
public final class IdValueTable {
    public static final String KEYED = "CREATE TABLE t (id INT PRIMARY KEY, v INT)";
    public static final String KEYLESS = "CREATE TABLE t (id INT, v INT)";

    /** Makes the table one that has rows. */
    public static final String ROW_ZERO = "INSERT INTO t (id, v) VALUES (0, 0)";

    private IdValueTable() {}

    public static List<Integer> ids(int first, int last) {
        return new ArrayList<>(IntStream.rangeClosed(first, last).boxed().toList());
    }

    public static List<Integer> shuffled(List<Integer> ids) {
        Collections.shuffle(ids, new Random(1));
        return ids;
    }

    public static String csv(List<Integer> ids) {
        return ids.stream().map(id -> id + "," + 7 * id + "\n").collect(joining("", "id,v\n", ""));
    }

    public static List<String> expected(List<Integer> ids) {
        return ids.stream().sorted().map(id -> id + "|" + 7 * id).toList();
    }

    public static List<String> content(TestDatabase database) {
        return rows(database, "SELECT id, v FROM t ORDER BY id, v");
    }

    public static void assertOnlyLedgerRemains(TestDatabase database) {
        assertThat(rows(database, "SHOW TABLES LIKE '\\_lading%'")).containsExactly("_lading_ledger");
        assertThat(rows(database, "SHOW CREATE TABLE t").get(0)).doesNotContain("_lading");
        assertThat(rows(database, "SELECT body FROM _lading_ledger WHERE open")).isEmpty();
    }

    /** The usual number of rounds, fewer on MySQL, which may run under an emulator; or {@code -Dsoak}. */
    public static int rounds(TestDatabase database, int onMariaDb, int onMySql) {
        return Integer.getInteger("soak", database.server().kind() == ServerKind.MARIADB ? onMariaDb : onMySql);
    }
}
