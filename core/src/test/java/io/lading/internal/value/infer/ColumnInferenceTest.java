package io.lading.internal.value.infer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lading.LadingException;
import io.lading.Option;
import io.lading.internal.job.ReplanException;
import io.lading.internal.job.ValueSettings;
import io.lading.internal.mapping.design.TableDesign;
import io.lading.internal.server.ServerFlavor;
import io.lading.internal.value.BadValueException;
import io.lading.internal.value.ColumnCodec;
import io.lading.internal.value.TestCell;
import io.lading.internal.value.TestValueSettings;
import io.lading.internal.value.ValueSession;
import io.lading.internal.value.ValueTable;
import io.lading.internal.value.codec.Codecs;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnInferenceTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            0;1;1                                  | int            |                    |
            1;;NA;\\N; -5                          | int            |                    |
            2147483647;-2147483648;-0              | int            |                    |
            2147483648                             | bigint         |                    |
            -9223372036854775808                   | bigint         |                    |
            9223372036854775808                    | decimal(27,0)  |                    |
            12.50;3                                | decimal(11,2)  |                    |
            1.234;2.000                            | decimal(12,3)  |                    |
            1.5e-7;1e5                             | decimal(17,8)  |                    |
            1.5e300;2                              | double         |                    |
            1.1754943508222875e-38;0.1             | double         |                    |
            1.23456789012345678901e-40             | varchar(64)    | all its digits     |
            1.5e999999999                          | varchar(32)    | all its digits     |
            1e5;12E3;77                            | varchar(16)    | codes              |
            00420;10115                            | varchar(16)    | leading zeros      |
            +4915112345678                         | varchar(32)    | plus sign          |
            +5;-3                                  | int            |                    |
            1,234;999                              | varchar(16)    | --decimal-mark     |
            1,234;1,234,567                        | int            | between thousands  |
            1,234;0.5                              | decimal(10,1)  | decimal point      |
            1.234;1,5                              | decimal(10,1)  | decimal comma      |
            1.5;1,5                                | varchar(16)    | mixes              |
            1,234                                  | decimal(12,3)  |                    | --decimal-mark=,
            192.168.100.200;10.100.100.100         | varchar(32)    | IP addresses       |
            1;2;3;oops                             | varchar(16)    | "oops"             |
            5%;7%                                  | varchar(16)    |                    |
            number:1.5;number:NaN                  | varchar(16)    |                    |
            true;No;NA                             | tinyint(1)     |                    |
            NO;NO                                  | varchar(16)    |                    |
            true;1                                 | varchar(16)    |                    |
            ;\\N                                   | varchar(255)   |                    |
            NA;NA                                  | varchar(16)    |                    |
            "";"1"                                 | varchar(16)    |                    |
            "";"1"                                 | int            |                    | --null=
            2024-01-05;Jan 6, 2024                 | date           |                    |
            2024-01-05;2024-01-05 10:00:00.25      | datetime(2)    |                    |
            2024-01-05T10:00+02:00                 | datetime       | holds them in UTC  |
            9999-12-31T23:00-02:00                 | varchar(64)    | no date or time    |
            temporal:2024-01-05T10:00:00.123456789 | varchar(64)    | 6 decimal places   |
            2024-01-05;2024-01-06;2023-02-30       | varchar(16)    | "2023-02-30"       |
            03/04/2024;05/06/2024                  | varchar(16)    | --date-format      |
            03/04/2024;13/04/2024                  | date           | day first          |
            03/04/2024;4/13/2024 1:00 PM           | datetime       | month first        |
            13/04/2024;04/13/2024                  | varchar(16)    | some the month     |
            03/04/2024                             | date           |                    | --date-format=MM/dd/yyyy
            20240105                               | int            |                    |
            20240105                               | date           |                    | --date-format=yyyyMMdd
            5-Jan-24;28-May-85                     | date           | 1970 to the        |
            5-Jan-24;5-Jan-39                      | varchar(16)    | years-from:1970    |
            12;1.23457E+15                         | varchar(16)    | lost digits        |
            4,00001E+15;4,1E+15                    | varchar(16)    | lost digits        |
            1e+05;7                                | int            |                    |
            0.5;1.23457E+15                        | decimal(19,1)  |                    |
            5.97E+24;7.3E+22                       | double         |                    |
            ="00123";="7"                          | varchar(16)    |                    |
            1;n/a;null                             | int            |                    |
            5-Jan-24;28-May-65                     | varchar(16)    | either century     |
            22/10/12;13/01/14                      | varchar(16)    | first or last      |
            01/02/99;03/04/98                      | varchar(16)    | day or the month   |
            1.2.10;1.13.11                         | varchar(16)    |                    |
            string:05.01.2024                      | date           |                    | --date-format=dd.MM.yyyy
            number:1;number:2;string:-             | varchar(16)    | 1 of its 3 values  |
            string:1;string:2                      | varchar(16)    |                    |
            string:NA;number:2                     | varchar(16)    |                    |
            number:1e5;number:2                    | int            |                    |
            number:1.234;number:-2                 | decimal(12,3)  |                    | --decimal-mark=,
            boolean:true;boolean:false             | tinyint(1)     |                    |
            json:[1];json:{}                       | json           |                    |
            json:[1];number:5                      | varchar(16)    | mixes nested       |
            9:30;14:45                             | time           |                    |
            100:00:00;-01:00:00.5                  | time(1)        |                    |
            900:00:00                              | varchar(16)    | no date or time    |
            3:45;2:10                              | varchar(16)    | hours and minutes  |
            2024-01-05;10:00:00                    | varchar(16)    | mixes              |
            bytes:FF00                             | varbinary(16)  |                    |
            """)
    void choosesTheTypeAndSaysWhy(String values, String type, String note, String option) {
        ColumnInference inference = inference(values, TestValueSettings.settings(option == null ? "" : option));
        TableDesign design = TableDesign.of(List.of(inference), Map.of(), List.of(), List.of(), ServerFlavor.MARIADB);

        assertThat(design.columns().get(0).type().sql()).isEqualTo(type);
        if (note == null) {
            assertThat(design.notes()).isEmpty();
        } else {
            assertThat(design.notes()).singleElement().asString().contains("\"Price\"", note);
        }
    }

    @Test
    void besideDecimalCommasAPointBeforeThreeDigitsIsInDoubt() {
        List<ColumnInference> columns = Stream.of("1.234,50;2", "3;1.500", "3;1.5")
                .map(values -> inference(values, ValueSettings.DEFAULTS))
                .toList();

        ColumnInference.compare(columns);

        assertThat(columns)
                .extracting(column -> column.type(true, ServerFlavor.MARIADB))
                .containsExactly("decimal(11,2)", null, "decimal(10,1)");
        assertThat(columns.get(1).notes(ServerFlavor.MARIADB))
                .singleElement()
                .asString()
                .contains("--decimal-mark");
    }

    @OnMariaDb
    void theWholeColumnDecidesAndItsOptionsRepeatTheDecision(TestDatabase database) throws Exception {
        try (ValueSession session = new ValueSession(database)) {
            ColumnInference dates = inference("03.04.2024;13.04.2024;junk", ValueSettings.DEFAULTS);
            ColumnInference prices = inference("1.234;1,5;junk", ValueSettings.DEFAULTS);
            Codecs plain = new Codecs(session, ValueSettings.DEFAULTS);
            Codecs told = new Codecs(
                    session,
                    new ValueSettings(
                            null,
                            new ValueSettings.ColumnFormats(Map.of("PRICE", "dd.MM.uuuu"), Map.of("price", ',')),
                            ZoneOffset.UTC,
                            ValueSettings.BinaryText.RAW,
                            false,
                            Map.of(),
                            true));

            assertThat(dates.options()).isEqualTo(Map.of(Option.DATE_FORMAT, "Price=dd.MM.uuuu"));
            assertThat(prices.options()).isEqualTo(Map.of(Option.DECIMAL_MARK, "Price=,"));
            for (ColumnCodec codec : List.of(
                    plain.of(ValueTable.priceColumn("datetime"), dates),
                    told.of(ValueTable.priceColumn("datetime"), null))) {
                assertThat(TestCell.bare("3.4.2024 10:00").encode(codec).text()).isEqualTo("2024-04-03 10:00:00");
            }
            for (ColumnCodec codec : List.of(
                    plain.of(ValueTable.priceColumn("decimal(9,3)"), prices),
                    told.of(ValueTable.priceColumn("decimal(9,3)"), null))) {
                assertThat(TestCell.bare("1.234").encode(codec).text()).isEqualTo("1234.000");
            }
        }
    }

    @OnMariaDb
    void aColumnThatContradictsItselfRefusesWhatDependsOnIt(TestDatabase database) throws Exception {
        try (ValueSession session = new ValueSession(database)) {
            Codecs codecs = new Codecs(session, ValueSettings.DEFAULTS);
            ColumnCodec dates = codecs.of(
                    ValueTable.priceColumn("date"), inference("13/04/2024;04/14/2024", ValueSettings.DEFAULTS));
            ColumnCodec prices =
                    codecs.of(ValueTable.priceColumn("double"), inference("1.5;2,5", ValueSettings.DEFAULTS));

            assertThat(TestCell.bare("04/04/2024").encode(dates).text()).isEqualTo("2024-04-04");
            assertThatThrownBy(() -> TestCell.bare("04/14/2024").encode(dates)).isInstanceOf(BadValueException.class);
            assertThat(TestCell.bare("2,5").encode(prices).text()).isEqualTo("2.5");
            assertThatThrownBy(() -> TestCell.bare("03/04/2024").encode(dates)).isInstanceOf(BadValueException.class);
            assertThatThrownBy(() -> TestCell.bare("1.234").encode(prices)).isInstanceOf(BadValueException.class);
        }
    }

    @OnMariaDb
    void withoutInferenceOnlyValuesThatNeedItAskForIt(TestDatabase database) throws Exception {
        try (ValueSession session = new ValueSession(database)) {
            Codecs codecs = new Codecs(session, ValueSettings.DEFAULTS);
            ColumnCodec dates = codecs.of(ValueTable.priceColumn("date"), null);
            ColumnCodec prices = codecs.of(ValueTable.priceColumn("double"), null);

            for (String text : List.of("13/04/2024", "03/04/2024", "1/25/2024")) {
                assertThatThrownBy(() -> TestCell.bare(text).encode(dates)).isInstanceOf(ReplanException.class);
            }
            for (String text : List.of("1,5", "1,234", "1.234,56")) {
                assertThatThrownBy(() -> TestCell.bare(text).encode(prices)).isInstanceOf(ReplanException.class);
            }
            assertThatThrownBy(() ->
                            TestCell.bare("1.234").encode(codecs.of(ValueTable.priceColumn("decimal(9,2)"), null)))
                    .isInstanceOf(ReplanException.class);
            assertThatThrownBy(() -> TestCell.bare("33/44/2024").encode(dates)).isInstanceOf(BadValueException.class);
            assertThatThrownBy(() -> TestCell.bare("1,2,3").encode(prices)).isInstanceOf(BadValueException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "dd/mm/yyyy",
                "YYYY-MM-dd",
                "yyyy-MM-DD",
                "yyyy-MM",
                "yyyy-MM-dd HH:MM",
                "yyyy-MM-dd hh:mm",
                "%Y-%m-%d",
                "yyyy-MM-dd z",
                "'",
                ""
            })
    void aPatternThatWouldLosePartOfAValueIsAUsageError(String pattern) {
        assertThatThrownBy(
                        () -> new ColumnInference("born", TestValueSettings.settings("--date-format=" + pattern), null))
                .isInstanceOfSatisfying(
                        LadingException.class, e -> assertThat(e.kind()).isEqualTo(LadingException.Kind.WRONG_CALL))
                .hasMessageContaining("--date-format");
    }

    private static ColumnInference inference(String values, ValueSettings settings) {
        return TestCell.inference(
                "Price",
                settings,
                Arrays.stream(values.split(";", -1)).map(TestCell::parse).toList());
    }
}
