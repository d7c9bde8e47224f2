package io.lading.internal.server;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FullDiskErrorTest {
    /** MariaDB's answers on a file system that is really full, which a test cannot make without privileges. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            datadir | 1005 | Can't create table `d`.`t` (errno: 135 "No more room in record file")
            datadir | 3    | Error writing file './d/t.frm' (Errcode: 28 "No space left on device")
            datadir | 1114 | The table 't' is full
            tmpdir  | 1878 | Temporary file write failure
            tmpdir  | 1021 | Disk got full writing 'information_schema.(temporary)' (Errcode: 28 "No space left on device")
            """)
    void theDiskIsNamed(String setting, int code, String text) {
        assertThat(FullDiskError.explain(code, text)).contains("Make room in its " + setting, text);
    }

    @Test
    void otherFailuresAreNotTakenForIt() {
        assertThat(FullDiskError.explain(1005, "Can't create table `d`.`t` (errno: 150 \"Foreign key constraint\")"))
                .isNull();
        assertThat(FullDiskError.explain(1062, "Duplicate entry 'errno: 28' for key 'PRIMARY'"))
                .isNull();
    }
}
