package io.lading.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * An authority, {@code ca.pem}, and what it signed: {@code server} for 127.0.0.1, and the client {@code rsa}, each as
 * {@code .pem} and {@code .key}. The client is also in {@code key.p12} under the password hunter2, and the authority
 * in {@code trust.p12} under hunter3.
 */
public record TestCertificates(Path folder) {
    private static final String BASICS = """
            set -e
            new() { name=$1; shift; openssl req -x509 -nodes -days 2 -subj /CN=$name -keyout $name.key -out $name.pem "$@"; }
            signed='-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE'
            new ca -newkey rsa:2048
            new server -newkey rsa:2048 $signed -addext subjectAltName=IP:127.0.0.1
            new rsa -newkey rsa:2048 $signed
            openssl pkcs12 -export -in rsa.pem -inkey rsa.key -passout pass:hunter2 -out key.p12
            "$0/bin/keytool" -importcert -noprompt -file ca.pem -keystore trust.p12 -storepass hunter3
            """;

    /** Makes them in the folder, then runs {@code more} shell commands, which may use {@code new} and {@code $signed}. */
    public static TestCertificates make(Path folder, String more) throws IOException, InterruptedException {
        Process process = new ProcessBuilder("sh", "-c", BASICS + more, System.getProperty("java.home"))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException("The certificates could not be made:\n" + output);
        }
        return new TestCertificates(folder);
    }

    /** A server for the caller alone, which offers TLS. */
    public TestServer startServer(ServerKind kind, String... extraServerOptions) {
        List<String> options = new ArrayList<>(List.of(extraServerOptions));
        options.add("--ssl-ca=" + folder.resolve("ca.pem"));
        options.add("--ssl-cert=" + folder.resolve("server.pem"));
        options.add("--ssl-key=" + folder.resolve("server.key"));
        return TestServer.start(kind, options.toArray(new String[0]));
    }
}
