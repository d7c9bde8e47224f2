package io.lading.internal.source;

import static io.lading.harness.LadingRunner.rows;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lading.StoppedException;
import io.lading.harness.Gzip;
import io.lading.harness.LadingRunner;
import io.lading.harness.LadingRunner.Result;
import io.lading.harness.ZipFiles;
import io.lading.spi.InputFile;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IncompleteInputTest {
    private static final String CUT = "id,v\n1,11\n500,12";
    private static final List<String> BEFORE = List.of("1|10", "500|12345", "501|7");

    @TempDir
    Path folder;

    @OnMariaDb
    void aPipeCutInMidLineChangesNothingInAModeThatRemovesRows(TestDatabase database) throws IOException {
        LadingRunner lading = filled(database);
        List<byte[]> cuts = List.of(
                CUT.getBytes(UTF_8),
                CUT.getBytes(UTF_16),
                Gzip.of("id,v\n" + "1,11\n".repeat(30_000) + "500,12"),
                "{\"id\":1,\"v\":11}\n{\"id\":500,\"v\":12".getBytes(UTF_8));

        for (String mode : List.of("sync", "overwrite", "delete")) {
            for (byte[] cut : cuts) {
                assertThat(pipe(lading, cut, "--mode", mode).exits(1).text("error"))
                        .contains("no line break", "--allow partial-input");
            }
        }
        assertThat(rows(database, "SELECT * FROM t")).isEqualTo(BEFORE);

        pipe(lading, cuts.get(0), "--mode", "sync", "--allow", "partial-input").exits(0);
        assertThat(rows(database, "SELECT * FROM t")).containsExactly("1|11", "500|12");
    }

    @Test
    void aReadThatIsToldToStopDoesNotBlameTheFile() throws IOException {
        InputFile file = TestFiles.onDisk(Files.writeString(folder.resolve("t.csv"), CUT));

        Thread.currentThread().interrupt();
        try {
            assertThatThrownBy(() -> file.lastBytes(1))
                    .isInstanceOf(StoppedException.class)
                    .hasMessage("Stopped on request.");
        } finally {
            Thread.interrupted();
        }
    }

    @OnMariaDb
    void aWholePipeOrARedirectedFileStillSyncs(TestDatabase database) throws IOException {
        LadingRunner lading = filled(database);
        List<byte[]> wholes = List.of(
                "id,v\r\n1,0\r\n".getBytes(UTF_8),
                "\uFEFFid,v\n1,1\n".getBytes(UTF_16LE),
                Gzip.of("id,v\n1,2\n"),
                "[{\"id\":1,\"v\":3}]".getBytes(UTF_8));

        for (int i = 0; i < wholes.size(); i++) {
            pipe(lading, wholes.get(i), "--mode", "sync").exits(0);
            assertThat(rows(database, "SELECT * FROM t")).containsExactly("1|" + i);
        }
        try (InputStream file = new FileInputStream(lading.file("whole.csv", CUT))) {
            lading.call("load", "-", file, List.of("--table", "t", "--mode", "sync"))
                    .exits(0);
        }
        assertThat(rows(database, "SELECT * FROM t")).containsExactly("1|11", "500|12");
        assertThat(pipe(lading, "id,v\n7,7".getBytes(UTF_8)).exits(0).text("notes"))
                .contains("no line break");
    }

    @OnMariaDb
    void aFileOnItsWayIsSkippedAndListed(TestDatabase database) throws IOException {
        LadingRunner lading = LadingRunner.on(database, folder);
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
    void aSnapshotWithAFileOnItsWayRemovesNothing(TestDatabase database) {
        LadingRunner lading = filled(database);
        lading.file("drop/a.csv", "id,v\n1,11\n");
        lading.file("drop/b.csv.filepart", "id,v\n500,12");
        String drop = folder.resolve("drop").toString();

        assertThat(lading.load(drop, "--table", "t", "--mode", "sync").exits(1).text("error"))
                .contains("b.csv.filepart", "--allow partial-input");
        assertThat(rows(database, "SELECT * FROM t")).isEqualTo(BEFORE);

        lading.load(drop, "--table", "t", "--mode", "sync", "--allow", "partial-input")
                .exits(0);
        assertThat(rows(database, "SELECT * FROM t")).containsExactly("1|11");
    }

    @OnMariaDb
    void ofADatabricksFolderOnlyCommittedFilesLoad(TestDatabase database) throws IOException {
        LadingRunner lading = LadingRunner.on(database, folder);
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
        lading.load(ZipFiles.of(folder.resolve("out")), "--table", "zipped").exits(0);
        for (String table : List.of("t", "globbed", "expanded", "zipped")) {
            assertThat(rows(database, "SELECT id FROM " + table + " ORDER BY id"))
                    .containsExactly("0", "1");
        }

        lading.file("out/renamed.csv", "id,v\n9,1\n");
        assertThat(lading.load(out, "--table", "u").exits(1).text("error")).contains("renamed.csv", "_started_111");
    }

    @OnMariaDb
    void aTransactionalHiveTableIsRefusedWhateverItsWriteIds(TestDatabase database) throws IOException {
        LadingRunner lading = LadingRunner.on(database, folder);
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
        assertThat(lading.load(ZipFiles.of(folder.resolve("t0")), "--table", "t")
                        .exits(1)
                        .text("error"))
                .contains("transactional Hive");

        lading.file("dated/base_20240131/orders.csv", "id,v\n1,2\n");
        lading.load(folder.resolve("dated").toString(), "--table", "t").exits(0);
        assertThat(rows(database, "SELECT * FROM t")).containsExactly("1|2");
    }

    private LadingRunner filled(TestDatabase database) {
        database.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, v INT)", "INSERT INTO t VALUES (1,10), (500,12345), (501,7)");
        return LadingRunner.on(database, folder);
    }

    /** Loads a folder's files as a shell names them for {@code folder/*}. */
    private Result expanded(LadingRunner lading, String name, String... options) throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve(name))) {
            List<String> words =
                    new ArrayList<>(files.map(Path::toString).sorted().toList());
            words.addAll(List.of(options));
            return lading.call("load", words.remove(0), InputStream.nullInputStream(), words)
                    .exits(0);
        }
    }

    private static Result pipe(LadingRunner lading, byte[] input, String... options) {
        List<String> words = new ArrayList<>(List.of(options));
        words.addAll(List.of("--table", "t"));
        return lading.call("load", "-", new ByteArrayInputStream(input), words);
    }
}
