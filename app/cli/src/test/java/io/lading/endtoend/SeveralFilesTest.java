package io.lading.endtoend;

import static io.lading.endtoend.Lading.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

class SeveralFilesTest {
    @TempDir
    Path folder;

    private Lading shop(TestDatabase database) {
        Lading lading = Lading.on(database, folder);
        lading.file("shop/customers.csv", "customer,name\n1,Ann\n");
        lading.file("shop/2024 [a]/ord.csv", "number,total\n7,12\n");
        return lading;
    }

    @OnMariaDb
    void eachFileOfAZipGetsItsOwnTable(TestDatabase database) throws IOException {
        Lading lading = shop(database);
        String zip = Zips.of(folder.resolve("shop"));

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
        Lading lading = shop(database);
        String shop = folder.resolve("shop").toString();

        for (String input : List.of(shop, Zips.of(folder.resolve("shop")))) {
            assertThat(lading.load(input, "--table", "t", "--set", "day=1")
                            .exits(1)
                            .text("error"))
                    .contains("no field in common", "--table-per-file", "--allow unrelated-files");
        }
        lading.load(shop, "--table", "t", "--allow", "unrelated-files").exits(0);

        assertThat(rows(database, "SELECT number, name FROM t")).containsExactly("7|null", "null|Ann");
    }

    @OnMariaDb
    void aPartitionIsNullByItsOwnSpellingsOnly(TestDatabase database) throws IOException {
        Lading lading = Lading.on(database, folder);
        List<String> partitions =
                List.of("year=2024/region=%5CN", "year=NULL/region=NULL", "year=7/region=__HIVE_DEFAULT_PARTITION__");
        for (int i = 0; i < partitions.size(); i++) {
            Path partition = Files.createDirectories(folder.resolve("t").resolve(partitions.get(i)));
            TypedFiles.write(partition.resolve("part.parquet"), TypedFiles.items(i, i, "a"));
        }
        database.execute("CREATE TABLE old (id INT, name TEXT, year INT, region VARCHAR(9))");

        for (String table : List.of("old", "fresh")) {
            lading.load(folder.resolve("t").toString(), "--table", table).exits(0);

            assertThat(rows(database, "SELECT year + 1, region FROM " + table + " ORDER BY id"))
                    .containsExactly("2025|\\N", "null|NULL", "8|null");
        }
    }

    @OnMariaDb
    void aRerunKeepsWhatTheReportSaysOfTheLoad(TestDatabase database) throws IOException {
        Lading lading = shop(database);
        Path page = folder.resolve("report.html");
        String customers = folder.resolve("shop/customers.csv").toString();

        lading.load(customers, "--report", page.toString()).exits(0);
        String first = Files.readString(page);
        lading.load(customers, "--report", page.toString()).exits(0);
        assertThat(page).hasContent(first);

        lading.load(folder.resolve("shop").toString(), "--table-per-file", "--report", page.toString())
                .exits(0);
        assertThat(Files.readString(page))
                .contains("<h1>customers ", "Ann", "<h1>ord ")
                .containsOnlyOnce("<article id=\"t0\">")
                .containsOnlyOnce("<article id=\"t1\">")
                .doesNotContain("<b>0</b>read");
    }
}
