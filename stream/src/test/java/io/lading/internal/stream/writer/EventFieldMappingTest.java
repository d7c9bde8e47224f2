package io.lading.internal.stream.writer;

import static io.lading.internal.stream.writer.TestStream.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lading.Lading;
import io.lading.LoadJob;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** A load and a stream map the same fields alike. */
class EventFieldMappingTest {
    @TempDir
    Path folder;

    private void load(TestDatabase database, String csv) throws IOException {
        Path file = Files.writeString(folder.resolve("loaded.csv"), csv);
        Lading.to(database.url()).load(LoadJob.into("loaded").from(file));
    }

    private static String columns(TestDatabase database, String table) {
        return database.value(
                "SELECT GROUP_CONCAT(column_name ORDER BY ordinal_position) FROM information_schema.COLUMNS"
                        + " WHERE table_schema = DATABASE() AND table_name = '" + table + "'");
    }

    @OnMariaDb
    void aNewTableGetsTheSameColumns(TestDatabase database) throws IOException {
        load(database, "id,t,T,db_row_id\n1,a,b,c\n");
        TestStream stream = new TestStream(database);
        stream.key = List.of("id");
        stream.run(
                "streamed", write("id", 1, "t", "a", "T", "b", "db_row_id", "c"), write("id", 2, "T", "e", "t", "d"));

        assertThat(columns(database, "streamed"))
                .isEqualTo(columns(database, "loaded"))
                .isEqualTo("id,t,T_2,db_row_id_");
        assertThat(database.rows("SELECT * FROM streamed ORDER BY id")).hasToString("[[1, a, b, c], [2, d, e, null]]");
    }

    @OnMariaDb
    void anExistingTableGetsTheSameValues(TestDatabase database) throws IOException {
        database.execute(
                "CREATE TABLE loaded (id INT PRIMARY KEY, t TEXT, T_2 TEXT, valid_from TEXT)",
                "CREATE TABLE streamed LIKE loaded");
        load(database, "ID,T,t,validFrom\n1,b,a,c\n");
        new TestStream(database).run("streamed", write("ID", 1, "T", "b", "t", "a", "validFrom", "c"));

        assertThat(database.rows("SELECT * FROM streamed"))
                .isEqualTo(database.rows("SELECT * FROM loaded"))
                .hasToString("[[1, a, b, c]]");
    }

    @OnMariaDb
    void aFieldThatMayMeanEitherOfTwoColumnsIsRefusedByBoth(TestDatabase database) {
        database.execute(
                "CREATE TABLE loaded (id INT PRIMARY KEY, t TEXT, T_2 TEXT)", "CREATE TABLE streamed LIKE loaded");

        assertThatThrownBy(() -> load(database, "id,T\n1,b\n")).hasMessageContaining("may be meant for column \"T_2\"");
        assertThatThrownBy(() -> new TestStream(database).run("streamed", write("id", 1, "T", "b")))
                .hasMessageContaining("may be meant for column \"T_2\"");
        assertThat(database.rows("SELECT * FROM streamed")).isEmpty();
    }
}
