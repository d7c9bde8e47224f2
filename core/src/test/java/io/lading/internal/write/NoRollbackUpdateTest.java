package io.lading.internal.write;

import static io.lading.harness.LadingRunner.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner;
import io.lading.testkit.OnBothServers;
import io.lading.testkit.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** An update of several rows in a table that cannot roll back. */
class NoRollbackUpdateTest {
    @TempDir
    Path folder;

    @OnBothServers
    void aRowThatWouldGiveOneUniqueValueToSeveralChangesNone(TestDatabase database) {
        database.execute(
                "CREATE TABLE t (k INT, part INT, code INT, KEY (k), UNIQUE (part, code)) ENGINE=MyISAM",
                "INSERT INTO t VALUES (1, 1, 1), (1, 1, 2), (2, 1, 3), (2, 2, 4), (3, 1, 5), (3, 2, 6), (4, 2, 9)");

        LadingRunner.Result bill = LadingRunner.on(database, folder)
                .loadText("k,code\n1,7\n2,8\n3,9\n", "--mode", "update", "--key", "k", "--max-rejects", "2");

        assertThat(bill.exits(0).counts()).containsExactly(0L, 1L, 0L, 0L, 2L);
        assertThat(rows(database, "SELECT code FROM t ORDER BY k, part, code"))
                .containsExactly("1", "2", "8", "8", "5", "6", "9");
    }
}
