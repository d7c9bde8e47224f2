package io.lading.internal.stream.event;

import static io.lading.harness.EventJson.insert;
import static io.lading.harness.EventJson.lines;
import static io.lading.harness.EventJson.maxwell;
import static io.lading.harness.LadingRunner.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner;
import io.lading.testkit.OnBothServers;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** No column is made for a field that may be encoded. */
class UntypedFieldsTest {
    @TempDir
    Path folder;

    private static final List<String> PARCEL = List.of(insert("{`id`:1,`city`:`Lyon`,`n`:3,`fee`:`B88=`,`due`:19783}"));

    @OnBothServers
    void aNewTableIsRefusedUntilEachEncodedFieldHasItsType(TestDatabase database) {
        LadingRunner lading = LadingRunner.on(database, folder);
        assertThat(lading.streamText("debezium", PARCEL, "--key", "id").exits(1).err())
                .contains("city, n, fee, due.", "--source-type", "schemas.enable=true", "create the table");
        assertThat(lading.streamText("debezium", PARCEL, "--key", "id", "--source-type", "fee=Decimal:2")
                        .exits(1)
                        .err())
                .contains("doubt: due.");
        assertThat(lading.streamText("debezium", PARCEL, "--key", "id", "--source-type", "due=Date")
                        .exits(1)
                        .err())
                .contains("doubt: fee.");
        assertThat(rows(database, "SHOW TABLES LIKE 't'")).isEmpty();
        lading.streamText(
                        "debezium",
                        PARCEL,
                        "--key",
                        "id",
                        "--source-type",
                        "fee=Decimal:2",
                        "--source-type",
                        "due=Date")
                .exits(0);
        assertThat(rows(database, "SELECT * FROM t")).containsExactly("1|Lyon|3|19.99|2024-03-01");
    }

    @OnMariaDb
    void theRemedyForPlainValuesKeepsThem(TestDatabase database) {
        LadingRunner lading = LadingRunner.on(database, folder);
        String error =
                lading.streamText("debezium", PARCEL, "--key", "id").exits(1).text("error");
        String remedy = error.substring(error.lastIndexOf("give ") + "give ".length(), error.length() - 1);
        lading.streamText("debezium", PARCEL, ("--key id " + remedy).split(" ")).exits(0);
        assertThat(rows(database, "SELECT * FROM t")).containsExactly("1|Lyon|3|B88=|19783");
    }

    @OnMariaDb
    void flatRowsNewColumnsAndMaxwellsBytesAreRefusedToo(TestDatabase database) {
        LadingRunner lading = LadingRunner.on(database, folder);
        lading.streamText("debezium-flat", lines("{`id`:1,`born`:-400}"), "--table", "t", "--key", "id")
                .exits(1);
        lading.streamText("maxwell", List.of(maxwell("insert", "`data`:{`id`:1,`raw`:`AP8=`}")), "--key", "id")
                .exits(1);
        database.execute("CREATE TABLE t (id INT PRIMARY KEY)");
        assertThat(lading.streamText("debezium", PARCEL, "--evolve").exits(1).err())
                .contains("create the columns");
        assertThat(rows(database, "SHOW COLUMNS FROM t")).hasSize(1);
    }

    @OnMariaDb
    void valuesThatCannotBeEncodedNeedNoType(TestDatabase database) {
        LadingRunner lading = LadingRunner.on(database, folder);
        lading.streamText(
                        "debezium",
                        List.of(
                                insert("{`id`:19783,`city`:`Lyon`,`ok`:true,`w`:1.5}"),
                                insert("{`id`:2,`city`:`Paris`}")),
                        "--key",
                        "id")
                .exits(0);
        lading.streamText("jsonl", lines("{`id`:1,`fee`:`B88=`,`due`:19783}"), "--table", "u", "--key", "id")
                .exits(0);
        assertThat(rows(database, "SELECT city, fee, due FROM t, u ORDER BY t.id"))
                .containsExactly("Paris|B88=|19783", "Lyon|B88=|19783");
    }
}
