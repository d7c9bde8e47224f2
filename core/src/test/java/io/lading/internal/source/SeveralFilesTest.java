package io.lading.internal.source;

import static io.lading.harness.LadingRunner.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner;
import io.lading.harness.ZipFiles;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

class SeveralFilesTest {
    @TempDir
    Path folder;

    private LadingRunner shop(TestDatabase database) {
        LadingRunner lading = LadingRunner.on(database, folder);
        lading.file("shop/customers.csv", "customer,name\n1,Ann\n");
        lading.file("shop/2024 [a]/ord.csv", "number,total\n7,12\n");
        return lading;
    }

    @OnMariaDb
    void eachFileOfAZipGetsItsOwnTable(TestDatabase database) throws IOException {
        LadingRunner lading = shop(database);
        String zip = ZipFiles.of(folder.resolve("shop"));

        lading.load(zip, "--table-per-file").exits(0);
        lading.verify(zip, "--table-per-file").exits(0);
        lading.load(zip + "/cust*.csv", "--table", "picked").exits(0);

        assertThat(rows(database, "SELECT * FROM customers")).containsExactly("1|Ann");
        assertThat(rows(database, "SELECT * FROM ord")).containsExactly("7|12");
        assertThat(rows(database, "SELECT * FROM picked")).containsExactly("1|Ann");
        assertThat(lading.load(zip, "--table-per-file").exits(0).text("status")).isEqualTo("already_loaded");
        assertThat(lading.load(zip + "/none.csv").exits(1).text("error")).contains("no data file none.csv");
    }

    @OnMariaDb
    void filesWithNoFieldInCommonShareATableOnlyOnRequest(TestDatabase database) throws IOException {
        LadingRunner lading = shop(database);
        String shop = folder.resolve("shop").toString();

        for (String input : List.of(shop, ZipFiles.of(folder.resolve("shop")))) {
            assertThat(lading.load(input, "--table", "t", "--set", "day=1")
                            .exits(1)
                            .text("error"))
                    .contains("no field in common", "--table-per-file", "--allow unrelated-files");
        }
        lading.load(shop, "--table", "t", "--allow", "unrelated-files").exits(0);

        assertThat(rows(database, "SELECT number, name FROM t")).containsExactly("7|null", "null|Ann");
    }
}
