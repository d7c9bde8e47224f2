package io.lading.endtoend.sqoop;

import static org.assertj.core.api.Assertions.assertThat;

import io.lading.internal.formats.TypedFiles;
import io.lading.testkit.OnBothServers;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.io.TempDir;

class TypedExportTest {
    private static final Schema SCHEMA = SchemaBuilder.record("r")
            .fields()
            .optionalLong("AT")
            .optionalLong("day")
            .optionalLong("clock")
            .optionalString("price")
            .optionalString("name")
            .optionalLong("id")
            .endRecord();
    private static final String COLUMNS =
            "id BIGINT, name VARCHAR(9), price DECIMAL(5,2), day DATE, clock TIME, at DATETIME(3)";
    private static final String SHOWN = "id, name, price, day, clock, CAST(at AS CHAR)";

    @TempDir
    Path folder;

    @OnBothServers
    void matchesByNameAndTakesLongsForMilliseconds(TestDatabase database) throws IOException {
        SqoopRunner sqoop =
                SqoopRunner.into(database, folder, COLUMNS).put("a-empty", "").put(".b", "x");
        sqoop.put("part-0.avro", avro(millis("2024-02-29T10:11:12.345Z"), -86_400_000L, 60_000L, "1.50", "null", 1L));
        sqoop.put("part-1.avro", avro(null, null, null, null, null, 2L))
                .export("")
                .exported(2);
        assertThat(sqoop.rows(SHOWN))
                .containsExactly(
                        "1|null|1.50|1969-12-31|00:01:00|2024-02-29 10:11:12.345", "2|NULL|NULL|NULL|NULL|NULL");
    }

    @OnMariaDb
    void aDayFromAnotherZoneIsNotShifted(TestDatabase database) throws IOException {
        long midnightInTokyo = millis("2024-01-01T15:00:00Z");
        SqoopRunner sqoop = SqoopRunner.into(database, folder, COLUMNS)
                .put("part", avro(midnightInTokyo, midnightInTokyo, 0L, null, null, 1L));
        sqoop.export("").fails("\"day\"");
        sqoop.export("--time-zone Asia/Tokyo").exported(1);
        assertThat(sqoop.rows(SHOWN)).containsExactly("1|NULL|NULL|2024-01-02|09:00:00|2024-01-02 00:00:00.000");
    }

    @OnMariaDb
    void leavesFieldsOutOnlyWhenColumnsAreNamed(TestDatabase database) throws IOException {
        SqoopRunner sqoop = SqoopRunner.into(database, folder, "id INT, name VARCHAR(9)")
                .put("part", avro(1L, 2L, 3L, "4", "a", 5L));
        sqoop.export("").fails("has a field \"AT\"", "--columns");
        database.execute("ALTER TABLE t ADD other INT");
        sqoop.export("").fails("no field for column \"other\"");
        sqoop.export("--columns name,id").exported(1);
        assertThat(sqoop.rows()).containsExactly("5|a|NULL");
    }

    @OnMariaDb
    void readsParquetTheSameWay(TestDatabase database) throws IOException {
        SqoopRunner sqoop =
                SqoopRunner.into(database, folder, "id INT, at DATETIME(3)").put(".metadata/schema.avsc", "{}");
        TypedFiles.parquet(
                folder.resolve("in/a.parquet"),
                "optional int64 at; required int32 id;",
                builder -> builder,
                List.of(row -> row.append("at", 1500L).append("id", 1), row -> row.append("id", 2)));
        sqoop.export("").exported(2);
        assertThat(sqoop.rows("id, CAST(at AS CHAR)")).containsExactly("1|1970-01-01 00:00:01.500", "2|NULL");
    }

    private static long millis(String instant) {
        return Instant.parse(instant).toEpochMilli();
    }

    private static byte[] avro(Object... values) throws IOException {
        GenericRecord row = new GenericData.Record(SCHEMA);
        for (int field = 0; field < values.length; field++) {
            row.put(field, values[field]);
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataFileWriter<GenericRecord> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
            writer.create(SCHEMA, bytes).append(row);
        }
        return bytes.toByteArray();
    }
}
