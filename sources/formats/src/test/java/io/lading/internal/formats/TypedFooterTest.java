package io.lading.internal.formats;

import static io.lading.harness.LadingRunner.rows;
import static io.lading.internal.formats.TypedFiles.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner;
import io.lading.internal.formats.TypedFiles.Item;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.poi.ss.usermodel.Sheet;
import org.junit.jupiter.api.io.TempDir;

class TypedFooterTest {
    private static final String SUMS = "SELECT COUNT(*), SUM(id), SUM(amount) FROM ";

    @TempDir
    Path folder;

    /** Rows with the ids from 1 and the amount 10, and then the given ones. */
    private String sheet(String table, int count, Object[]... below) throws IOException {
        return TypedFiles.workbook(folder.resolve(table + ".xlsx"), book -> {
            Sheet sheet = book.createSheet();
            row(sheet, 1, "id", "name", "amount");
            for (int id = 1; id <= count; id++) {
                row(sheet, id + 1, id, "n" + id, 10);
            }
            for (int i = 0; i < below.length; i++) {
                row(sheet, count + 2 + i, below[i]);
            }
        });
    }

    private static Object[] cells(Object... values) {
        return values;
    }

    @OnMariaDb
    void aSheetsTotalsAreSkipped(TestDatabase database) throws IOException {
        LadingRunner lading = LadingRunner.on(database, folder);

        assertThat(lading.load(sheet("few", 3, cells("Total", null, 30)))
                        .exits(0)
                        .text("notes"))
                .contains("Skipped row 5");
        lading.load(sheet("many", 1500, cells(), cells(null, "Grand total", 15_000)), "--verify")
                .exits(0);
        lading.load(sheet("kept", 3, cells("Total", null, 30)), "--skip-lines", "0")
                .exits(0);

        assertThat(rows(database, SUMS + "few")).containsExactly("3|6|30");
        assertThat(rows(database, SUMS + "many")).containsExactly("1500|1125750|15000");
        assertThat(rows(database, "SELECT id FROM kept")).containsExactly("1", "2", "3", "Total");
        assertThat(rows(database, "SHOW COLUMNS FROM few").get(0)).startsWith("id|int");
    }

    @OnMariaDb
    void whatElseFollowsASheetsTableIsRefusedUntilSkipFooterNamesIt(TestDatabase database) throws IOException {
        LadingRunner lading = LadingRunner.on(database, folder);
        String wrongSum = sheet("wrong", 3, cells("Total", null, 99));
        String remark = sheet("remark", 3, cells("Total", null, 30), cells(), cells("Source: our books"));

        for (String file : List.of(wrongSum, remark)) {
            assertThat(lading.load(file).exits(1).err()).contains("--skip-footer 1");
            lading.load(file, "--skip-footer", "1").exits(0);
        }
        assertThat(lading.load(remark, "--table", "rest", "--max-rejects", "1")
                        .exits(0)
                        .rejects())
                .singleElement()
                .satisfies(reject -> assertThat(reject).containsEntry("line", 7));

        for (String table : List.of("wrong", "remark", "rest")) {
            assertThat(rows(database, SUMS + table)).containsExactly("3|6|30");
        }
    }

    @OnMariaDb
    void skipFooterWorksInEveryFormatButTakesNoRealRowUnasked(TestDatabase database) throws IOException {
        LadingRunner lading = LadingRunner.on(database, folder);
        List<Item> items = TypedFiles.items(1, 5, "a");

        for (String format : TypedFiles.FORMATS) {
            String file = TypedFiles.write(folder.resolve("of_" + format + "." + format), items);

            assertThat(lading.load(file, "--skip-footer", "2").exits(1).text("error"))
                    .contains("4,a4", "--allow footer-rows");
            lading.load(file, "--skip-footer", "2", "--allow", "footer-rows", "--verify")
                    .exits(0);

            assertThat(rows(database, "SELECT * FROM of_" + format)).isEqualTo(TypedFiles.shown(items.subList(0, 3)));
        }
        String labelled = TypedFiles.parquet(
                folder.resolve("t.parquet"),
                "optional int32 id; optional binary name (STRING); required int32 amount;",
                builder -> builder,
                List.of(
                        row -> row.append("id", 1).append("name", "a").append("amount", 10),
                        row -> row.append("name", "Total").append("amount", 10)));
        lading.load(labelled, "--skip-footer", "1").exits(0);
        assertThat(rows(database, SUMS + "t")).containsExactly("1|1|10");
    }
}
