package io.lading.internal.formats;

import static io.lading.harness.LadingRunner.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner;
import io.lading.testkit.OnBothServers;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.parquet.example.data.simple.NanoTime;
import org.junit.jupiter.api.io.TempDir;

/** Values of Avro and Parquet files whose meaning is not in their own bytes. */
class WriterConventionsTest {
    private static final String ZONE = "writer.time.zone";
    private static final int JULIAN_DAY_OF_1970 = 2_440_588;

    @TempDir
    Path folder;

    @OnBothServers
    void aUnionsValueIsJsonOnlyInAJsonColumn(TestDatabase database) throws IOException {
        String file = TypedFiles.avro(
                folder.resolve("t.avro"),
                TypedFiles.avroSchema("{'name':'id','type':'int'},{'name':'v','type':['null','string','int','bytes']}"),
                CodecFactory.nullCodec(),
                List.of(
                        new Object[] {1, "abc"},
                        new Object[] {2, 7},
                        new Object[] {3, "7"},
                        new Object[] {4, ByteBuffer.wrap(new byte[] {'h', 'i'})},
                        new Object[] {5, null}));
        database.execute("CREATE TABLE plain (id INT, v VARCHAR(9))", "CREATE TABLE document (id INT, v JSON)");
        LadingRunner lading = LadingRunner.on(database, folder);

        for (String table : List.of("plain", "document", "fresh")) {
            lading.load(file, "--table", table, "--verify").exits(0);
        }

        assertThat(rows(database, "SELECT v FROM plain ORDER BY id")).containsExactly("abc", "7", "7", "hi", "null");
        database.execute("CREATE TABLE again (id INT CHECK (id < 0), v JSON)");
        String rejects = lading.load(file, "--table", "again", "--max-rejects", "all")
                .exits(0)
                .text("rejects_folder");
        database.execute("DROP TABLE again", "CREATE TABLE again (id INT, v JSON)");
        lading.load(rejects, "--table", "again").exits(0);
        for (String table : List.of("document", "fresh", "again")) {
            assertThat(rows(database, "SELECT v FROM " + table + " ORDER BY id"))
                    .containsExactly("\"abc\"", "7", "\"7\"", "\"aGk=\"", "null");
        }
    }

    @OnMariaDb
    void hivesTimestampsAreWhatItsClockShowed(TestDatabase database) throws IOException {
        Instant winter = Instant.parse("2024-01-05T17:00:00Z");
        Instant summer = Instant.parse("2024-07-05T16:00:00Z");
        String parquet = TypedFiles.parquet(
                folder.resolve("p.parquet"),
                "required int96 at; required int64 wall (TIMESTAMP(MILLIS,false));",
                builder -> builder.withExtraMetaData(Map.of(ZONE, "America/New_York")),
                List.of(
                        row -> row.append("at", int96(winter)).append("wall", winter.toEpochMilli()),
                        row -> row.append("at", int96(summer)).append("wall", summer.toEpochMilli())));
        LadingRunner lading = LadingRunner.on(database, folder);

        lading.load(parquet, "--time-zone", "Asia/Tokyo").exits(0);
        lading.load(avro("a", "false", winter, summer, Instant.parse("1880-01-01T16:56:02Z")))
                .exits(0);
        lading.load(avro("legacy", "true", Instant.parse("1880-01-01T17:00:00Z")))
                .exits(0);

        assertThat(rows(database, "SELECT LEFT(at, 19), LEFT(wall, 19) FROM p"))
                .containsExactly("2024-01-05 12:00:00|2024-01-05 17:00:00", "2024-07-05 12:00:00|2024-07-05 16:00:00");
        assertThat(rows(database, "SELECT LEFT(at, 19) FROM a UNION ALL SELECT LEFT(at, 19) FROM legacy"))
                .containsExactly(
                        "2024-01-05 12:00:00", "2024-07-05 12:00:00", "1880-01-01 12:00:00", "1880-01-01 12:00:00");
    }

    private static NanoTime int96(Instant instant) {
        long seconds = instant.getEpochSecond();
        return new NanoTime((int) (JULIAN_DAY_OF_1970 + seconds / 86_400), seconds % 86_400 * 1_000_000_000);
    }

    private String avro(String table, String legacy, Instant... instants) throws IOException {
        Path file = folder.resolve(table + ".avro");
        Schema schema = TypedFiles.avroSchema("{'name':'at','type':{'type':'long','logicalType':'timestamp-millis'}}");
        try (DataFileWriter<GenericRecord> writer = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
            writer.setMeta(ZONE, "America/New_York").setMeta("writer.zone.conversion.legacy", legacy);
            writer.create(schema, file.toFile());
            for (Instant instant : instants) {
                writer.append(TypedFiles.avroRecord(schema, instant.toEpochMilli()));
            }
        }
        return file.toString();
    }
}
