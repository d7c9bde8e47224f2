package io.lading.internal.formats;

import static io.lading.harness.LadingRunner.rows;
import static io.lading.internal.formats.TypedFiles.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.poi.ss.usermodel.Cell;
import org.apache.poi.ss.usermodel.CellStyle;
import org.apache.poi.ss.usermodel.Sheet;
import org.apache.poi.ss.util.CellRangeAddress;
import org.junit.jupiter.api.io.TempDir;

/** Cells whose stored value is not the one that Excel displays. */
class WorkbookCellsTest {
    private record Case(double number, String format, String stored) {}

    private static final List<Case> CASES = List.of(
            new Case(12_345_678, "00000\\-0000", "01234-5678"),
            new Case(1_234_567, "000-00-0000", "001-23-4567"),
            new Case(501, "[<=99999]00000;00000\\-0000", "00501"),
            new Case(5_011_234, "[<=99999]00000;00000\\-0000", "00501-1234"),
            new Case(42, "\"ID-\"0000", "ID-0042"),
            new Case(123_456, "0000", "123456"),
            new Case(7, "[$-409]000_);\\(000\\)", "007"),
            new Case(612_345_678, "00\\ 00\\ 00\\ 00\\ 00", "06 12 34 56 78"),
            new Case(1234, "0\\ 000", "1234"),
            new Case(1234, "#,##0\" kg\"", "1234"),
            new Case(5, "00.00", "5"),
            new Case(1.5, "000\\-00", "1.5"));

    @TempDir
    Path folder;

    @OnMariaDb
    void aCodeKeepsTheZerosOfItsFormat(TestDatabase database) throws IOException {
        String file = TypedFiles.workbook(folder.resolve("t.xlsx"), book -> {
            Sheet sheet = book.createSheet();
            row(sheet, 1, "id", "code");
            for (int i = 0; i < CASES.size(); i++) {
                CellStyle style = book.createCellStyle();
                style.setDataFormat(book.createDataFormat().getFormat(CASES.get(i).format));
                row(sheet, i + 2, i, CASES.get(i).number).getCell(1).setCellStyle(style);
            }
        });

        LadingRunner.on(database, folder).load(file).exits(0);

        assertThat(rows(database, "SELECT code FROM t ORDER BY id"))
                .isEqualTo(CASES.stream().map(Case::stored).toList());
    }

    @OnMariaDb
    void aValueUnderAMergedCellIsNotLoaded(TestDatabase database) throws IOException {
        String file = TypedFiles.workbook(folder.resolve("t.xlsx"), book -> {
            Sheet sheet = book.createSheet();
            row(sheet, 1, "id", "a", "b");
            row(sheet, 2, 1, "top", "x");
            row(sheet, 3, 2, "hidden", "y");
            row(sheet, 4, 3, "wide", "hidden");
            row(sheet, 5, 4, "p", "q");
            sheet.addMergedRegion(CellRangeAddress.valueOf("B4:C4"));
            sheet.addMergedRegion(CellRangeAddress.valueOf("B2:B3"));
        });

        LadingRunner.on(database, folder).load(file).exits(0);

        assertThat(rows(database, "SELECT * FROM t ORDER BY id"))
                .containsExactly("1|top|x", "2|null|y", "3|wide|null", "4|p|q");
    }

    @OnMariaDb
    void aFormulasPlaceholderIsRefusedButATrueZeroLoads(TestDatabase database) throws IOException {
        LadingRunner lading = LadingRunner.on(database, folder);

        for (String file : List.of(products("a", 124_519, true, 6), products("b", 0, true, 0))) {
            assertThat(lading.load(file).exits(1).err()).contains("D2", "never calculated");
        }
        lading.load(products("recalculating", 191_029, true, 6)).exits(0);
        lading.load(products("saved", 124_519, false, 0)).exits(0);

        assertThat(rows(database, "SELECT total FROM recalculating UNION ALL SELECT total FROM saved"))
                .containsExactly("0", "6", "0", "0");
    }

    /** A sheet whose two formulas have the saved results 0 and {@code second}. */
    private String products(String table, long calculator, boolean calculatesOnLoad, int second) throws IOException {
        return TypedFiles.workbook(folder.resolve(table + ".xlsx"), book -> {
            Sheet sheet = book.createSheet();
            row(sheet, 1, "id", "price", "count", "total");
            for (int number = 2; number <= 3; number++) {
                Cell total = row(sheet, number, number, 2, number).createCell(3);
                total.setCellFormula("B" + number + "*C" + number);
                total.setCellValue(number == 2 ? 0 : second);
            }
            var calculation = book.getCTWorkbook().addNewCalcPr();
            calculation.setCalcId(calculator);
            calculation.setFullCalcOnLoad(calculatesOnLoad);
        });
    }
}
