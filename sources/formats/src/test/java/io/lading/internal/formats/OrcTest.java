package io.lading.internal.formats;

import static io.lading.harness.LadingRunner.rows;
import static io.lading.internal.formats.TypedFiles.columns;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner;
import io.lading.internal.formats.TypedFiles.Item;
import io.lading.testkit.OnBothServers;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.TimeZone;
import java.util.concurrent.Callable;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DateColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.UnionColumnVector;
import org.apache.orc.CompressionKind;
import org.junit.jupiter.api.io.TempDir;

class OrcTest {
    @TempDir
    Path folder;

    private static void set(ColumnVector vector, Object value) {
        if (vector instanceof LongColumnVector whole) {
            whole.vector[0] = ((Number) value).longValue();
        } else if (vector instanceof DoubleColumnVector real) {
            real.vector[0] = ((Number) value).doubleValue();
        } else if (vector instanceof BytesColumnVector bytes) {
            bytes.setVal(0, value.toString().getBytes(UTF_8));
        } else if (vector instanceof DecimalColumnVector decimal) {
            decimal.set(0, HiveDecimal.create(value.toString()));
        } else if (vector instanceof TimestampColumnVector times) {
            times.set(0, (Timestamp) value);
        } else if (vector instanceof ListColumnVector list) {
            list.lengths[0] = 1;
            set(list.child, value);
        } else if (vector instanceof MapColumnVector map) {
            map.lengths[0] = 1;
            set(map.keys, value);
            set(map.values, value);
        } else if (vector instanceof StructColumnVector struct) {
            set(struct.fields[0], value);
        } else if (vector instanceof UnionColumnVector union) {
            union.tags[0] = 1;
            set(union.fields[1], value);
        }
    }

    private static <T> T inZone(String zone, Callable<T> work) throws Exception {
        TimeZone usual = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone(zone));
        try {
            return work.call();
        } finally {
            TimeZone.setDefault(usual);
        }
    }

    @OnBothServers
    void everyTypeKeepsItsTypeAndValue(TestDatabase database) throws IOException {
        String fields = "id:int,flag:boolean,i8:tinyint,i16:smallint,i64:bigint,f:float,d:double,n:decimal(38,10),"
                + "s:string,c:char(4),v:varchar(4),raw:binary,day:date,list:array<double>,map:map<int,string>,"
                + "struct:struct<a:decimal(3,1)>,either:uniontype<int,string>";
        List<Object> values =
                List.of(1, 1, -128, 2, 3, 74.72f, 1e300, "-0.5", "", "ab", "é", "A", -1, 1.5, 7, "2.5", "x");
        String file = TypedFiles.orc(folder.resolve("t.orc"), fields, options -> options, 2, batch -> {
            for (int i = 0; i < values.size(); i++) {
                set(batch.cols[i], values.get(i));
                batch.cols[i].noNulls = i == 0;
                batch.cols[i].isNull[1] = i != 0;
            }
            ((LongColumnVector) batch.cols[0]).vector[1] = 2;
        });
        LadingRunner lading = LadingRunner.on(database, folder);

        lading.load(file, "--key", "id").exits(0);

        assertThat(columns(database, "t"))
                .containsExactly(
                        "flag tinyint(1): 1 | null",
                        "i8 tinyint: -128 | null",
                        "i16 smallint: 2 | null",
                        "i64 bigint: 3 | null",
                        "f float: 74.72 | null",
                        "d double: 1e300 | null",
                        "n decimal(38,10): -0.5000000000 | null",
                        "s varchar(255):  | null",
                        "c varchar(16): ab | null",
                        "v varchar(16): é | null",
                        "raw varbinary(16): 41 | null",
                        "day date: 1969-12-31 | null",
                        "list json: [1.5] | null",
                        "map json: {\"7\":\"7\"} | null",
                        "struct json: {\"a\":2.5} | null",
                        "either json: {\"tag\":1,\"value\":\"x\"} | null");
        lading.verify(file).exits(0);
    }

    @OnMariaDb
    void timestampsKeepTheirWritersClockWhateverTheReadersZone(TestDatabase database) throws Exception {
        String file = inZone(
                "America/Los_Angeles",
                () -> TypedFiles.orc(
                        folder.resolve("t.orc"),
                        "id:int,clock:timestamp,instant:timestamp with local time zone",
                        options -> options,
                        1,
                        batch -> {
                            set(batch.cols[1], Timestamp.valueOf("2024-07-01 12:00:00.000001"));
                            set(batch.cols[2], Timestamp.from(Instant.parse("2024-07-01T12:00:00Z")));
                        }));

        inZone(
                "Australia/Sydney",
                () -> LadingRunner.on(database, folder)
                        .load(file, "--time-zone", "+02:00")
                        .exits(0));

        assertThat(columns(database, "t"))
                .containsExactly(
                        "clock datetime(6): 2024-07-01 12:00:00.000001",
                        "instant datetime(6): 2024-07-01 14:00:00.000000");
    }

    @OnMariaDb
    void oldDatesAreTheSameUnderEitherCalendar(TestDatabase database) throws IOException {
        for (boolean proleptic : List.of(false, true)) {
            String file = TypedFiles.orc(
                    folder.resolve("t" + proleptic + ".orc"),
                    "id:int,day:date,at:timestamp",
                    options -> options.setProlepticGregorian(proleptic).useUTCTimestamp(true),
                    1,
                    batch -> {
                        ((DateColumnVector) batch.cols[1]).setUsingProlepticCalendar(true);
                        ((TimestampColumnVector) batch.cols[2]).setUsingProlepticCalendar(true);
                        ((TimestampColumnVector) batch.cols[2]).setIsUTC(true);
                        set(batch.cols[1], LocalDate.of(1000, 1, 1).toEpochDay());
                        set(batch.cols[2], Timestamp.from(Instant.parse("1000-01-01T10:00:00Z")));
                    });

            LadingRunner.on(database, folder).load(file).exits(0);

            assertThat(columns(database, "t" + proleptic))
                    .containsExactly("day date: 1000-01-01", "at datetime(6): 1000-01-01 10:00:00.000000");
        }
    }

    /** pyarrow 25 wrote the file from these values. It names no calendar, and has negative nanoseconds. */
    @OnMariaDb
    void oldDatesAndFractionsFromArrowKeepTheirValues(TestDatabase database) throws Exception {
        Path file = Path.of(getClass().getResource("arrow.orc").toURI());

        LadingRunner.on(database, folder).load(file.toString()).exits(0);

        assertThat(rows(database, "SELECT id, CONCAT(day, '|', at) FROM arrow ORDER BY id"))
                .containsExactly(
                        "1|0001-01-01|1969-12-31 23:59:59.500000",
                        "2|1500-03-01|1969-12-31 23:59:59.999999",
                        "3|9999-12-31|1700-01-01 01:00:00.000999");
    }

    @OnMariaDb
    void readsEveryCodec(TestDatabase database) throws IOException {
        List<Item> items = TypedFiles.items(1, 1500, "é");
        for (CompressionKind codec : CompressionKind.values()) {
            String file = TypedFiles.orc(folder.resolve(codec + ".orc"), items, codec);

            LadingRunner.on(database, folder).load(file, "--table", "t" + codec).exits(0);

            assertThat(rows(database, "SELECT * FROM t" + codec + " ORDER BY id"))
                    .isEqualTo(TypedFiles.shown(items));
        }
    }
}
