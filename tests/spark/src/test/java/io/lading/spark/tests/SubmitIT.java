package io.lading.spark.tests;

import static io.lading.spark.tests.Writes.BY_CLUSTER;
import static io.lading.spark.tests.Writes.counts;
import static io.lading.spark.tests.Writes.jdbcUrl;
import static io.lading.spark.tests.Writes.json;
import static io.lading.spark.tests.Writes.rows;
import static io.lading.spark.tests.Writes.sql;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SubmitIT {
    private final Cluster cluster = Cluster.shared();

    @TempDir
    Path folder;

    private static List<String> words(String command, Object... more) {
        return Stream.concat(Stream.of(command.split(" ")), Stream.of(more).map(String::valueOf))
                .toList();
    }

    private static JsonNode bill(Cluster.Ended ended) {
        assertThat(ended.status()).as(ended.err()).isZero();
        return json(ended.out());
    }

    @Test
    void theJarKeepsTheDriversClassThatSetsKeepAliveTimes() throws Exception {
        try (JarFile jar = new JarFile(cluster.jar().toFile(), false, JarFile.OPEN_READ, Runtime.version())) {
            assertThat(jar.getJarEntry("io/lading/shaded/org/mariadb/jdbc/client/SocketHelper.class")
                            .getRealName())
                    .startsWith("META-INF/versions/");
        }
    }

    @OnMariaDb
    void loadGivesTheTableBillAndRejectsOfOneProcess(TestDatabase db) throws Exception {
        Path in = Files.createDirectory(folder.resolve("in"));
        Files.writeString(
                in.resolve("a.csv"),
                "\uFEFFid,day,note\r\n"
                        + IntStream.range(0, 30_000)
                                .mapToObj(i -> i % 9000 == 8999
                                        ? "too,few\r\n\r\n"
                                        : i * 7919 % 20_000 + "," + (i == 29_000 ? 13 : 3) + "/04/2024,\"two\nlines "
                                                + i + "\"\r\n")
                                .collect(Collectors.joining()));
        Files.writeString(in.resolve("b.jsonl"), "{\"id\": 5, \"day\": \"01/02/2024\", \"note\": \"json\"}\n");
        for (String format : List.of("parquet", "orc")) {
            sql("SELECT id, '05/06/2024' AS day, md5(concat(id, '" + format + "')) AS note FROM range(0, "
                            + (format.equals("orc") ? 3 : 15_000) + ", 1, 1) WHERE id <> 5")
                    .write()
                    .option("parquet.block.size", 64 << 10)
                    .format(format)
                    .save(folder.resolve(format).toString());
        }
        String user = db.name() + "@'127.0.0.1'";
        db.execute("CREATE USER " + user + " IDENTIFIED BY 'w3Jvb'", "GRANT ALL ON *.* TO " + user);
        Function<String, List<String>> load = table -> words(
                "load --json --mode upsert --key id --max-rejects 3 --chunk-size 16K --set file=@file --set line=@line --table "
                        + table,
                "--to",
                db.url().replace("root", db.name() + ":w3Jvb"),
                "--rejects",
                folder.resolve(table),
                in,
                folder.resolve("parquet"),
                folder.resolve("orc"));

        JsonNode alone = bill(cluster.alone(load.apply("alone")));
        Cluster.Ended submitted = cluster.submit(load.apply("spread"));

        JsonNode spread = bill(submitted);
        for (String field : List.of("read", "inserted", "rejected", "first_rejects")) {
            assertThat(spread.get(field)).as(field).isEqualTo(alone.get(field));
        }
        assertThat(spread.get("notes").toString())
                .isEqualTo(alone.get("notes")
                        .toString()
                        .replace("table alone", "table spread")
                        .replaceFirst("]$", ",\"" + BY_CLUSTER + "\"]"));
        assertThat(db.rows("SHOW COLUMNS FROM spread")).isEqualTo(db.rows("SHOW COLUMNS FROM alone"));
        assertThat(db.rows("SELECT * FROM spread ORDER BY id"))
                .hasSizeGreaterThan(19_000)
                .isEqualTo(db.rows("SELECT * FROM alone ORDER BY id"));
        assertThat(folder.resolve("spread/1-a.csv")).hasSameTextualContentAs(folder.resolve("alone/1-a.csv"));
        assertThat(submitted.err()).as("more tasks than files").containsPattern("\\(\\d+/[12]\\d\\)");
        assertThat((submitted.err() + cluster.logs()).lines().filter(line -> line.contains("w3Jvb")))
                .isEmpty();
    }

    @OnMariaDb
    void theTablesOfOneJobAreAllReadByTheCluster(TestDatabase db) throws Exception {
        db.execute(
                "CREATE TABLE shop (id INT PRIMARY KEY)",
                "CREATE TABLE sale (id INT PRIMARY KEY, shop INT, FOREIGN KEY (shop) REFERENCES shop (id))");
        Files.writeString(folder.resolve("shop.csv"), "id\n1\n2\n");
        Files.writeString(folder.resolve("sale.csv"), "id,shop\n10,2\n");

        Cluster.Ended submitted = cluster.submit(words("load --json --table-per-file --to", db.url(), folder));

        assertThat(counts(bill(submitted))).isEqualTo("read 3, inserted 3");
        assertThat(rows(db, "SELECT * FROM sale")).isEqualTo("10,2");
        assertThat(submitted.err()).as("Spark's log of its tasks").containsPattern("\\(\\d+/\\d+\\)");
    }

    @OnMariaDb
    void sqoopExportAddsRowsThatOneProcessThenKnows(TestDatabase db) throws Exception {
        db.execute("CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9))", "INSERT INTO t VALUES (0, 'old')");
        Files.writeString(folder.resolve("part-m-00000"), "1,a\n2,null\n");
        Files.writeString(folder.resolve("part-m-00001"), "3,c\n");

        JsonNode bill = bill(cluster.submit(words(
                "sqoop export --json --table t --username root --connect",
                jdbcUrl(db),
                "--export-dir",
                folder.toUri())));

        assertThat(counts(bill)).isEqualTo("read 3, inserted 3");
        assertThat(rows(db, "SELECT * FROM t")).isEqualTo("0,old 1,a 2,null 3,c");
        assertThat(db.value("SELECT id FROM t WHERE v IS NULL")).isEqualTo("2");
        assertThat(bill(cluster.alone(words("load --json --format sqoop --table t --to", db.url(), folder)))
                        .get("status")
                        .asText())
                .isEqualTo("already_loaded");
    }
}
