package io.lading.internal.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.lading.internal.job.ServerAddress;
import io.lading.testkit.OnBothServers;
import io.lading.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

class LocalFileSafetyTest {
    @OnBothServers
    void aServerThatAsksForAFileGetsNothing(TestDatabase database, @TempDir Path folder) throws IOException {
        database.execute("CREATE TABLE t (line TEXT)");
        String asking = "LOAD DATA LOCAL INFILE "
                + Sql.literal(
                        Files.writeString(folder.resolve("private"), "secret\n").toString()) + " INTO TABLE t";
        ServerAddress target = new ServerAddress() {
            @Override
            public String name() {
                return database.name();
            }

            @Override
            public Connection connect(boolean localInfile) {
                return database.connect();
            }
        };

        try (Session session = Session.open(target)) {
            session.execute(asking);
            session.pipeline(List.of("DO 1", asking));
        }
        assertThat(database.rows("SELECT * FROM t")).isEmpty();

        database.execute(asking);
        assertThat(database.value("SELECT * FROM t")).isEqualTo("secret");
    }
}
