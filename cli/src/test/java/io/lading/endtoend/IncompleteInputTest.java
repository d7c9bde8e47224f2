package io.lading.endtoend;

import static io.lading.endtoend.Lading.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.endtoend.Lading.Result;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

class IncompleteInputTest {

    @TempDir
    Path folder;

    @OnMariaDb
    void aFileOnItsWayIsSkippedAndListed(TestDatabase database) throws IOException {
        Lading lading = Lading.on(database, folder);
        lading.file("drop/a.csv", "id,v\n1,10\n");
        List<String> others = List.of(
                "b.csv.filepart", "c.csv.part", "d.csv.TMP", "e.csv.crdownload", "a.csv~", "~$a.xlsx", "_f.csv");
        others.forEach(name -> lading.file("drop/" + name, "id,v\n2,2"));
        String drop = folder.resolve("drop").toString();

        assertThat(lading.load(drop, "--table", "t").exits(0).text("notes")).contains(others);
        assertThat(lading.load(drop + "/*.csv*", "--table", "globbed").exits(0).text("notes"))
                .contains("b.csv.filepart")
                .doesNotContain("xlsx");
        Files.delete(folder.resolve("drop/_f.csv"));
        assertThat(expanded(lading, "drop", "--table", "expanded").text("notes"))
                .contains("b.csv.filepart");
        assertThat(lading.load(drop, "--table-per-file").exits(0).err()).contains("b.csv.filepart");
        for (String table : List.of("t", "globbed", "expanded", "a")) {
            assertThat(rows(database, "SELECT * FROM " + table)).containsExactly("1|10");
        }

        lading.load(drop + "/*.part", "--table", "asked").exits(0);
        lading.load(drop + "/d.csv.TMP", "--table", "named").exits(0);
        assertThat(rows(database, "SELECT * FROM asked UNION ALL SELECT * FROM named"))
                .containsExactly("2|2", "2|2");
    }

    @OnMariaDb
    void ofADatabricksFolderOnlyCommittedFilesLoad(TestDatabase database) throws IOException {
        Lading lading = Lading.on(database, folder);
        lading.file("out/_started_111", "");
        lading.file("out/_started_222", "");
        lading.file("out/_committed_222", "{\"added\":[\"p-tid-222-a-1.csv\"],\"removed\":[\"p-tid-50-a-1.csv\"]}");
        List<String> files = List.of("40-a-1", "222-a-1", "50-a-1", "111-a-1", "222-a-2");
        for (int i = 0; i < files.size(); i++) {
            lading.file("out/p-tid-" + files.get(i) + ".csv", "id,v\n" + i + ",1\n");
        }
        String out = folder.resolve("out").toString();

        assertThat(lading.load(out, "--table", "t").exits(0).text("notes")).contains("p-tid-111-a-1.csv");
        lading.load(out + "/*.csv", "--table", "globbed").exits(0);
        expanded(lading, "out", "--table", "expanded");
        lading.load(Zips.of(folder.resolve("out")), "--table", "zipped").exits(0);
        for (String table : List.of("t", "globbed", "expanded", "zipped")) {
            assertThat(rows(database, "SELECT id FROM " + table + " ORDER BY id"))
                    .containsExactly("0", "1");
        }

        lading.file("out/renamed.csv", "id,v\n9,1\n");
        assertThat(lading.load(out, "--table", "u").exits(1).text("error")).contains("renamed.csv", "_started_111");
    }

    @OnMariaDb
    void aTransactionalHiveTableIsRefusedWhateverItsWriteIds(TestDatabase database) throws IOException {
        Lading lading = Lading.on(database, folder);
        List<String> files = List.of(
                "base_10000002/part.csv",
                "base_10000002_v0000345/bucket_00000",
                "delta_10000003_10000003_0000/000000_0",
                "delete_delta_9999999_10000004/bucket_00000",
                "base_20240131/bucket_00000");

        for (int i = 0; i < files.size(); i++) {
            Path file = Path.of(lading.file("t" + i + "/" + files.get(i), "id,v\n1,2\n"));
            for (Path input : List.of(file.getParent(), folder.resolve("t" + i))) {
                assertThat(lading.load(input.toString(), "--table", "t")
                                .exits(1)
                                .text("error"))
                        .contains("transactional Hive");
            }
        }
        assertThat(lading.load(Zips.of(folder.resolve("t0")), "--table", "t")
                        .exits(1)
                        .text("error"))
                .contains("transactional Hive");

        lading.file("dated/base_20240131/orders.csv", "id,v\n1,2\n");
        lading.load(folder.resolve("dated").toString(), "--table", "t").exits(0);
        assertThat(rows(database, "SELECT * FROM t")).containsExactly("1|2");
    }

    /** Loads a folder's files as a shell names them for {@code folder/*}. */
    private Result expanded(Lading lading, String name, String... options) throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve(name))) {
            List<String> words =
                    new ArrayList<>(files.map(Path::toString).sorted().toList());
            words.addAll(List.of(options));
            return lading.call("load", words.remove(0), InputStream.nullInputStream(), words)
                    .exits(0);
        }
    }
}
