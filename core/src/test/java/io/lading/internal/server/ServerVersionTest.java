package io.lading.internal.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerVersionTest {
    @ParameterizedTest
    @CsvSource({
        "8.0.22, MYSQL, false",
        "8.4.2-commercial, MYSQL, false",
        "26.7.0, MYSQL, false",
        "10.5.29-MariaDB-log, MARIADB, false",
        "10.11.19-MariaDB-0+deb12u1, MARIADB, false",
        "11.5.2-MariaDB, MARIADB, true",
        "12.0.2-MariaDB-ubu2404, MARIADB, true"
    })
    void versionsCompareAsNumbers(String text, ServerFlavor flavor, boolean isLateMariaDb) {
        ServerVersion version = ServerVersion.parse(text).requireSupported();

        assertThat(version.flavor()).isEqualTo(flavor);
        assertThat(version.isMariaDbSince(11, 5)).isEqualTo(isLateMariaDb);
    }

    @ParameterizedTest
    @CsvSource({
        "5.7.44-log, MySQL 5.7.44",
        "8.0.21, MySQL 8.0.21",
        "10.4.34-MariaDB, MariaDB 10.4.34",
        "odd, odd",
        "8.0.11-TiDB-v7.5.0, The server is TiDB"
    })
    void anOldOrUnknownServerIsNamed(String text, String named) {
        assertThatThrownBy(() -> ServerVersion.parse(text).requireSupported()).hasMessageContaining(named);
    }
}
