package io.lading.internal.server.login;

import static io.lading.LadingException.Kind.REFUSED;
import static io.lading.LadingException.Kind.WRONG_CALL;
import static io.lading.internal.server.login.Connections.assertFails;
import static io.lading.internal.server.login.Connections.cipher;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.testkit.ServerKind;
import io.lading.testkit.TestCertificates;
import io.lading.testkit.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Against servers that demand TLS. The account {@code certified} also needs a client certificate. */
@ParameterizedClass
@MethodSource("io.lading.testkit.TestServer#kinds")
class TlsTest {
    private static final String MORE_CERTIFICATES = """
            new ec -newkey ec -pkeyopt ec_paramgen_curve:P-256 $signed
            new stranger -newkey rsa:2048
            openssl rsa -in rsa.key -traditional -out pkcs1.key
            openssl ec -in ec.key -out sec1.key
            openssl pkey -in rsa.key -aes128 -passout pass:hunter2 -out encrypted.key
            cat rsa.key rsa.pem >both.pem
            echo hunter2 >key.password
            echo hunter3 >trust.password
            """;

    @TempDir
    static Path folder;

    private static TestCertificates certificates;
    private static TestServer server;

    @Parameter
    ServerKind kind;

    @BeforeAll
    static void makeCertificates() throws IOException, InterruptedException {
        certificates = TestCertificates.make(folder, MORE_CERTIFICATES);
    }

    @BeforeParameterizedClassInvocation
    static void startServer(ServerKind kind) {
        server = certificates.startServer(kind, "--require-secure-transport=ON");
        server.execute(
                "CREATE DATABASE shop",
                "CREATE USER plain IDENTIFIED BY 'hunter2'",
                "CREATE USER certified IDENTIFIED BY 'hunter2' REQUIRE X509",
                "GRANT ALL ON shop.* TO plain, certified");
    }

    @AfterParameterizedClassInvocation
    static void stopServer() {
        if (server != null) {
            server.close();
        }
    }

    @Test
    void onThisMachineTlsIsUsedWhenDemanded() throws SQLException {
        assertThat(cipher(Login.builder().build(url("plain")))).isNotEmpty();
        assertFails(() -> Login.builder().sslMode("DISABLED").build(url("plain")), REFUSED, "TLS");
    }

    @Test
    void elsewhereTheServerIsVerifiedByDefault() throws SQLException {
        assertFails(() -> elsewhere(Login.builder(), url("plain")), REFUSED, "not trusted", "--ssl-ca");
        assertFails(() -> elsewhere(Login.builder().sslCa(file("stranger.pem")), url("plain")), REFUSED, "not trusted");
        assertThat(cipher(elsewhere(trusting(), url("plain")))).isNotEmpty();
        assertThat(cipher(elsewhere(Login.builder().sslMode("REQUIRED"), url("plain"))))
                .isNotEmpty();
    }

    @Test
    void elsewhereTheCertificateMustNameTheHost() throws SQLException {
        String byOtherName = url("plain").replace("127.0.0.1", "localhost");

        assertFails(() -> elsewhere(trusting(), byOtherName), REFUSED, "another host name", "VERIFY_CA");
        assertThat(cipher(elsewhere(trusting().sslMode("VERIFY_CA"), byOtherName)))
                .isNotEmpty();
    }

    @ParameterizedTest
    @CsvSource({"rsa.pem, rsa.key", "rsa.pem, pkcs1.key", "ec.pem, ec.key", "ec.pem, sec1.key", "both.pem, both.pem"})
    void aPemKeyLogsIn(String certificate, String key) throws SQLException {
        assertThat(cipher(elsewhere(trusting().sslCert(file(certificate)).sslKey(file(key)), url("certified"))))
                .isNotEmpty();
    }

    @Test
    void storesLogIn() throws SQLException {
        Login.Builder builder = Login.builder()
                .keyStore(file("key.p12"))
                .keyStorePasswordFile(file("key.password"))
                .trustStore(file("trust.p12"))
                .trustStorePasswordFile(file("trust.password"));
        String jdbcUrl = "jdbc:" + url("certified") + "?clientCertificateKeyStoreUrl="
                + file("key.p12").toUri()
                + "&clientCertificateKeyStorePassword=hunter2&trustCertificateKeyStoreUrl="
                + file("trust.p12").toUri()
                + "&trustCertificateKeyStorePassword=hunter3";

        assertThat(cipher(elsewhere(builder, url("certified")))).isNotEmpty();
        assertThat(cipher(elsewhere(Login.builder(), jdbcUrl))).isNotEmpty();
    }

    @Test
    void anOptionFileGivesTheCertificates() throws IOException, SQLException {
        Path options = Files.writeString(
                file("my.cnf"), "[client]\nssl_ca=" + file("ca.pem") + "\nssl-cert=" + file("both.pem"));

        assertThat(cipher(Login.builder().defaultsFile(options).build(url("certified"))))
                .isNotEmpty();
    }

    @Test
    void aMissingOrForeignClientCertificateIsRefused() {
        Login.Builder foreign = trusting().sslCert(file("stranger.pem")).sslKey(file("stranger.key"));

        assertFails(() -> trusting().build(url("certified")), REFUSED, "--ssl-cert");
        assertFails(() -> foreign.build(url("certified")), REFUSED, "--ssl-cert");
    }

    @ParameterizedTest
    @CsvSource({
        "rsa.pem, stranger.key, does not belong",
        "rsa.pem, ec.key, does not belong",
        "rsa.pem, encrypted.key, is encrypted",
        "rsa.pem, rsa.pem, no PEM private key",
        "rsa.key, rsa.key, no PEM certificate",
        "absent.pem, rsa.key, no such file"
    })
    void anUnusableFileIsAUsageError(String certificate, String key, String hint) {
        assertFails(
                () -> trusting().sslCert(file(certificate)).sslKey(file(key)).build(url("certified")),
                WRONG_CALL,
                hint);
    }

    @Test
    void aStoreWithoutItsPasswordIsAUsageError() {
        assertFails(() -> Login.builder().keyStore(file("key.p12")).build(url("certified")), WRONG_CALL, "password");
        assertFails(() -> Login.builder().trustStore(file("trust.p12")).build(url("plain")), WRONG_CALL, "password");
    }

    /** Treats the loopback server as one on another machine. */
    private static Login elsewhere(Login.Builder builder, String url) {
        return builder.build(url, host -> false);
    }

    private static Login.Builder trusting() {
        return Login.builder().sslCa(file("ca.pem"));
    }

    private static String url(String user) {
        return "mysql://" + user + ":hunter2@127.0.0.1:" + server.port() + "/shop";
    }

    private static Path file(String name) {
        return folder.resolve(name);
    }
}
