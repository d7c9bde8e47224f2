package io.lading.internal.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.dynatrace.hash4j.hashing.HashValues;
import com.dynatrace.hash4j.hashing.Hashing;
import io.lading.LadingException;
import io.lading.internal.source.file.InputResolver;
import io.lading.spi.InputFile;
import io.lading.spi.ReadSettings;
import io.lading.spi.RowReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "needs pipes, links and globs in paths")
class InputResolverTest {
    private static final String TEXT = "a,b\n1,2\n";

    @TempDir
    private Path folder;

    @Test
    void listsAFolderInNaturalOrderWithoutMarkerFiles() throws IOException {
        create("d/part-10", "d/part-2", "d/_SUCCESS", "d/.part-2.crc", "d/_temporary/x", "d/sub/part-1");
        Files.createSymbolicLink(folder.resolve("d/sub/loop"), folder.resolve("d"));
        assertThat(names("d")).containsExactly("d/part-2", "d/part-10", "d/sub/part-1");
    }

    @Test
    void expandsGlobsUnlessTheNameExists() throws IOException {
        create("a1.csv", "a[1].csv", "_x.csv", "day=2/b.csv", "day=10/b.csv", "day=10/c.txt");
        assertThat(names("a[1].csv")).containsExactly("a[1].csv");
        assertThat(names("**/*.csv")).containsExactly("a1.csv", "a[1].csv", "day=2/b.csv", "day=10/b.csv");
        assertThat(names("day=1*")).containsExactly("day=10/b.csv", "day=10/c.txt");
        assertThat(names("_*")).containsExactly("_x.csv");
    }

    @Test
    void skipsWhatHadoopAndSparkLeaveButNoPartition() throws IOException {
        create("t/_day=1/a", "t/_day=1/.a.crc", "t/_x=1", "t/b._COPYING_", "t/_SUCCESS", "t/_temporary/0/a");
        assertThat(names("t")).containsExactly("t/_day=1/a");
        assertThat(names("t/*/*")).containsExactly("t/_day=1/a");
        assertThat(names("t/_SUCCESS", "t/_day=1", "t/_temporary")).containsExactly("t/_day=1/a");
        create("t/_impala_insert_staging/a", "t/_tmp.-ext-10000/a");
        assertThatThrownBy(() -> names("t/_SUCCESS", "t/_temporary", "t/_impala_insert_staging", "t/_tmp.-ext-10000"))
                .hasMessageContaining("markers");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "/**/a", "/day=2024-*/*", "/day=2024-01", "/day=2024-01/*/a", "/day=2024-01/n=1/a"})
    void aFileHasOnePartitionHoweverItIsNamed(String rest) throws IOException {
        create("run=7/t/day=2024-01/n=1/a");
        assertThat(resolve(List.of(folder + "/run=7/t" + rest)).get(0).partition())
                .hasToString("{day=2024-01, n=1}");
    }

    @ParameterizedTest
    @CsvSource({
        "k=10%3A30%2f1,k,10:30/1",
        "a%3Db=c+d=e,a=b,c+d=e",
        "k=100%,k,100%",
        "k=%2541,k,%41",
        "k=Z%C3%BCrich,k,Z\u00fcrich",
        "k=,k,''",
        "k=__HIVE_DEFAULT_PARTITION__,k,"
    })
    void undoesHivesEscapes(String name, String key, String value) throws IOException {
        create("t/" + name + "/plain/a=b.csv");
        assertThat(resolve(List.of(folder + "/t")).get(0).partition())
                .hasSize(1)
                .containsEntry(key, value);
    }

    @ParameterizedTest
    @CsvSource({"k=1/k=2,two values", "k=%FC,not UTF-8"})
    void refusesAPartitionWithNoOneMeaning(String name, String cause) throws IOException {
        create("t/" + name + "/a");
        assertThatThrownBy(() -> names("t")).hasMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource({
        "_delta_log/0.json,day=1,Delta",
        ".hoodie/hoodie.properties,2024/01,Hudi",
        "metadata/v1.metadata.json,data/day=1,Iceberg",
        "_spark_metadata/0,day=1,Spark stream",
        "base_0000001/x,delta_0000002_0000002_0000,transactional Hive",
        "base_1200001/x,delta_1200002_1200002_0000,transactional Hive"
    })
    void refusesATableWhoseLogPicksItsFiles(String log, String data, String format) throws IOException {
        String inner = "lake/t/" + data;
        create("lake/t/" + log, inner + "/a", inner + "/b");
        for (String name : List.of("lake", "lake/t", "lake/*/" + data + "/a", inner, inner + "/*")) {
            assertThatThrownBy(() -> names(name)).hasMessageContainingAll(folder + "/lake/t is", format);
        }
        assertThatThrownBy(() -> names(inner + "/a", inner + "/b")).hasMessageContaining(format);
        assertThat(names(inner + "/a")).hasSize(1);
    }

    @Test
    void anOrdinaryMetadataFolderIsRead() throws IOException {
        create("t/metadata/a.json", "t/base_20240101/a");
        assertThat(names("t")).hasSize(2);
    }

    @Test
    void refusesAnAddressThatNoModuleServes() {
        assertThatThrownBy(() -> resolve(List.of("gs://bucket/a.csv"))).hasMessageContaining("gs://");
        assertThatThrownBy(() -> resolve(List.of("s3://key:se/same@bucket/a.csv")))
                .hasMessageNotContaining("same");
    }

    @Test
    void aChannelNoticesAChange() throws IOException {
        create("a");
        InputFile file = TestFiles.onDisk(folder.resolve("a"));
        try (SeekableByteChannel channel = file.openChannel()) {
            assertThat(channel.position(4).read(ByteBuffer.allocate(9))).isEqualTo(4);
            Files.writeString(folder.resolve("a"), TEXT + TEXT);
            assertThatThrownBy(() -> channel.position(0).read(ByteBuffer.allocate(9)))
                    .hasMessageContaining("changed while");
        }
    }

    @Test
    void keepsTheGivenOrderAndCountsAFileOnce() throws IOException {
        create("a", "b");
        Files.createSymbolicLink(folder.resolve("c"), folder.resolve("a"));
        assertThat(names("b", "a", "./b", "c", "*")).containsExactly("b", "a");
    }

    @ParameterizedTest
    @ValueSource(strings = {"missing.csv", "*.tsv", "a[", "empty", "a/b"})
    void refusesANameWithNoFiles(String name) throws IOException {
        create("a", "empty/_SUCCESS");
        assertThatThrownBy(() -> names(name))
                .hasMessageContaining(name)
                .isInstanceOfSatisfying(
                        LadingException.class, e -> assertThat(e.kind()).isEqualTo(LadingException.Kind.REFUSED));
    }

    @ParameterizedTest
    @CsvSource({
        "orders.csv,orders",
        "orders.CSV.gz,orders",
        "sales.2024.tsv,sales.2024",
        "part-0,part-0",
        "part-0.snappy.parquet,part-0",
        "a.zlib.orc,a",
        "a.jsonl.zst,a",
        "a.gz.parquet,a"
    })
    void namesATableAfterTheFile(String name, String table) throws IOException {
        create(name);
        InputFile file = TestFiles.onDisk(folder.resolve(name));
        assertThat(file.tableName()).isEqualTo(table);
        assertThat(file.folder()).isEqualTo(folder);
    }

    @Test
    void spoolsStandardInputAndPipes() throws Exception {
        create("file");
        String pipe = folder.resolve("pipe").toString();
        assertThat(new ProcessBuilder("mkfifo", pipe).start().waitFor()).isZero();
        Process writer = new ProcessBuilder("cp", folder.resolve("file").toString(), pipe).start();
        try {
            List<InputFile> files = resolve(List.of("-", pipe, "-"));
            assertThat(files).extracting(InputFile::name).containsExactly("standard input", pipe);
            assertThat(files).extracting(InputFile::tableName).containsOnlyNulls();
            assertThat(files).extracting(InputFile::fingerprint).containsOnly(hashOfText());
        } finally {
            writer.destroy();
        }
    }

    @Test
    void aPassLeavesTheFingerprintBehind() throws Exception {
        create("a");
        InputFile file = TestFiles.onDisk(folder.resolve("a"));
        TestFiles.rows(TestFiles.open(file, ReadSettings.DETECT, List.of()), 3);
        Files.delete(folder.resolve("a"));
        assertThat(file.fingerprint()).isEqualTo(hashOfText());
    }

    @ParameterizedTest
    @ValueSource(strings = {"a,b\n1,3\n", "a,b\n", "a,b\n1,2\n3,4\n"})
    void refusesAFileThatChangesBetweenReads(String changed) throws IOException {
        create("a");
        RowReader reader = TestFiles.open(TestFiles.onDisk(folder.resolve("a")), ReadSettings.DETECT, List.of());
        Files.writeString(folder.resolve("a"), changed);
        assertThatThrownBy(() -> TestFiles.rows(reader, 3)).hasMessageContaining("changed while");
    }

    private static String hashOfText() {
        return HashValues.toHexString(Hashing.xxh3_128().hashBytesTo128Bits(TEXT.getBytes(StandardCharsets.UTF_8)));
    }

    private void create(String... names) throws IOException {
        for (String name : names) {
            Files.createDirectories(folder.resolve(name).getParent());
            Files.writeString(folder.resolve(name), TEXT);
        }
    }

    private List<InputFile> resolve(List<String> names) {
        return InputResolver.resolve(
                names, new ByteArrayInputStream(TEXT.getBytes(StandardCharsets.UTF_8)), () -> folder);
    }

    private List<String> names(String... names) {
        return resolve(Arrays.stream(names).map(name -> folder + "/" + name).toList()).stream()
                .map(file -> folder.relativize(Path.of(file.name())).toString())
                .toList();
    }
}
