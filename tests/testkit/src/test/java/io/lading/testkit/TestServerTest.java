package io.lading.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TestServerTest {
    @OnBothServers
    void givesAnEmptyUnicodeDatabaseOnTheServerItNames(TestDatabase database) {
        assertThat(database.rows("SHOW TABLES")).isEmpty();
        database.execute("CREATE TABLE t (a TEXT, b INT)", "INSERT INTO t VALUES ('🚢', NULL)");

        assertThat(database.rows("SELECT * FROM t")).containsExactly(Arrays.asList("🚢", null));
        assertThat(database.value("SELECT @@local_infile")).isEqualTo("1");
        assertThat(database.value("SELECT VERSION()").contains("MariaDB"))
                .isEqualTo(database.server().kind() == ServerKind.MARIADB);
    }

    @ParameterizedTest
    @MethodSource("io.lading.testkit.TestServer#kinds")
    void commitsAndOptionsSurviveACrashUnlessItIsToLoseThem(ServerKind kind) {
        try (TestServer server = TestServer.start(kind, "--local-infile=0")) {
            TestDatabase database = server.newDatabase();
            database.execute("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (7)");

            server.crash();
            assertThatThrownBy(database::connect).isInstanceOf(IllegalStateException.class);
            server.restart();

            assertThat(database.value("SELECT id FROM t")).isEqualTo("7");
            assertThat(database.value("SELECT @@local_infile")).isEqualTo("0");

            database.execute("INSERT INTO t VALUES (8)");
            server.loseLaterCommitsInNextCrash();
            database.execute("INSERT INTO t VALUES (9)");
            server.restart();

            assertThat(database.value("SELECT GROUP_CONCAT(id) FROM t")).isEqualTo("7,8");
        }
    }
}
