package io.lading.internal.sandbox;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A sandbox in a temporary LADING_HOME. */
@Timeout(300)
abstract class SandboxFixture {
    final List<String> said = new CopyOnWriteArrayList<>();

    @TempDir
    Path home;

    Sandbox sandbox;

    @BeforeEach
    void placeSandbox() {
        sandbox = sandboxIn(home);
    }

    @AfterEach
    void killWhatAFailureLeft() throws InterruptedException {
        ServerProcess server =
                ServerProcess.find(sandbox.status().folder().resolve("data")).orElse(null);
        if (server != null) {
            server.kill();
        }
    }

    Sandbox sandboxIn(Path folder) {
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.put("LADING_HOME", folder.toString());
        return new Sandbox(environment, said::add);
    }

    /** Runs the statements, and returns the first column of all that they select. */
    static List<String> run(Sandbox.Lease lease, String... sql) throws SQLException {
        String url = "jdbc:mariadb://127.0.0.1:" + lease.port() + "/" + lease.database();
        List<String> values = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection(url, lease.user(), lease.password());
                Statement statement = connection.createStatement()) {
            for (String one : sql) {
                if (statement.execute(one)) {
                    ResultSet result = statement.getResultSet();
                    while (result.next()) {
                        values.add(result.getString(1));
                    }
                }
            }
        }
        return values;
    }

    List<String> runOnce(String... sql) throws SQLException {
        try (Sandbox.Lease lease = sandbox.use()) {
            return run(lease, sql);
        }
    }
}
