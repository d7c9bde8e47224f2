package io.lading.internal.formats;

import static io.lading.harness.LadingRunner.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** Parquet files in folders that are named {@code column=value}. */
class PartitionFoldersTest {
    @TempDir
    Path folder;

    @OnMariaDb
    void aPartitionIsNullByItsOwnSpellingsOnly(TestDatabase database) throws IOException {
        LadingRunner lading = LadingRunner.on(database, folder);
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
}
