package io.lading.endtoend.commands;

import static io.lading.harness.LadingRunner.rows;
import static io.lading.internal.formats.TypedFiles.avroSchema;
import static io.lading.internal.formats.TypedFiles.columns;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner;
import io.lading.internal.formats.TypedFiles;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.junit.jupiter.api.io.TempDir;

/** The printed command that loads the rejects of an Avro file again. */
class AvroRejectsCommandTest {

    @TempDir
    Path folder;

    @OnMariaDb
    void rejectedValuesOfEveryKindLoadAgainUnchanged(TestDatabase database) throws IOException {
        database.execute("""
                CREATE TABLE t (id INT, raw VARBINARY(9), as_text VARCHAR(9), as_bytes VARBINARY(9), text VARCHAR(9),
                  word JSON, list JSON, at DATETIME(3), f FLOAT, CONSTRAINT first CHECK (id = 1)) CHARSET utf8mb4""");
        Schema schema = avroSchema("""
                {'name':'id','type':'int'}, {'name':'raw','type':'bytes'}, {'name':'as_text','type':'bytes'},
                {'name':'as_bytes','type':'string'}, {'name':'text','type':'string'}, {'name':'word','type':['int','string']},
                {'name':'list','type':{'type':'array','items':'double'}},
                {'name':'at','type':{'type':'long','logicalType':'timestamp-millis'}}, {'name':'f','type':'float'}""");
        List<Object[]> rows = new ArrayList<>();
        for (int id = 1; id <= 2; id++) {
            ByteBuffer raw = ByteBuffer.wrap(new byte[] {0, -1, '\n'});
            ByteBuffer text = ByteBuffer.wrap(new byte[] {'h', 'i'});
            rows.add(new Object[] {id, raw, text, "AAAA", "\\N\0\"\r\n🚢", "x", List.of(0.5), 1L, 1e-20f});
        }
        String file = TypedFiles.avro(folder.resolve("t.avro"), schema, CodecFactory.nullCodec(), rows);
        LadingRunner lading = LadingRunner.on(database, folder);

        LadingRunner.Result bill = lading.load(file, "--max-rejects", "1").exits(0);
        database.execute("ALTER TABLE t DROP CONSTRAINT first");
        lading.load(bill.text("rejects_folder"), "--table", "t", "--binary", "tagged")
                .exits(0);

        assertThat(bill.text("rejects_command")).contains("--binary tagged");
        assertThat(columns(database, "t"))
                .containsExactly(
                        "raw varbinary(9): 00FF0A | 00FF0A",
                        "as_text varchar(9): hi | hi",
                        "as_bytes varbinary(9): 41414141 | 41414141",
                        "text varchar(9): \\N\0\"\r\n🚢 | \\N\0\"\r\n🚢",
                        "word json: \"x\" | \"x\"",
                        "list json: [0.5] | [0.5]",
                        "at datetime(3): 1970-01-01 00:00:00.001 | 1970-01-01 00:00:00.001",
                        "f float: 1e-20 | 1e-20");
    }
}
