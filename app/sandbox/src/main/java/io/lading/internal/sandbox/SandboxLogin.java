package io.lading.internal.sandbox;

import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Properties;

/** The sandbox's one account and its latest port, kept as an option file that MariaDB's clients can read. */
final class SandboxLogin {
    static final String USER = "lading";
    static final String DATABASE = "lading";

    private static final int PASSWORD_BYTES = 20;

    private final String password;
    private final int port;

    private SandboxLogin(String password, int port) {
        this.password = password;
        this.port = port;
    }

    static SandboxLogin random() throws IOException {
        byte[] secret = new byte[PASSWORD_BYTES];
        new SecureRandom().nextBytes(secret);
        return new SandboxLogin(HexFormat.of().formatHex(secret), LoopbackPorts.free());
    }

    static SandboxLogin read(Path file) throws IOException {
        Properties options = new Properties();
        if (Files.exists(file)) {
            try (Reader reader = Files.newBufferedReader(file)) {
                options.load(reader);
            }
        }
        String password = options.getProperty("password", "");
        String port = options.getProperty("port", "");
        if (password.isEmpty() || !port.matches("[0-9]{1,5}")) {
            throw new SandboxException("The sandbox's login file " + file + " is missing or damaged."
                    + " Put it back, or erase the sandbox and its tables with: lading sandbox reset");
        }
        return new SandboxLogin(password, Integer.parseInt(port));
    }

    String password() {
        return password;
    }

    int port() {
        return port;
    }

    SandboxLogin onPort(int newPort) {
        return new SandboxLogin(password, newPort);
    }

    /** What makes this the only account of a new data folder that can log in. */
    List<String> accountStatements() {
        String account = "'" + USER + "'@'127.0.0.1'";
        return List.of(
                "DELETE FROM mysql.global_priv WHERE User <> 'mariadb.sys'",
                "DELETE FROM mysql.proxies_priv",
                "FLUSH PRIVILEGES",
                "CREATE USER " + account + " IDENTIFIED BY '" + password + "'",
                "GRANT ALL ON *.* TO " + account + " WITH GRANT OPTION");
    }

    void write(Path file) throws IOException {
        List<String> lines = List.of(
                "[client]",
                "protocol=tcp",
                "host=127.0.0.1",
                "port=" + port,
                "user=" + USER,
                "password=" + password,
                "default-character-set=utf8mb4",
                "",
                "[mysql]",
                "database=" + DATABASE);
        Path partial = file.resolveSibling(file.getFileName() + ".partial");
        Files.deleteIfExists(partial);
        Files.createFile(partial, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        Files.write(partial, lines, WRITE, SYNC);
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    }
}
