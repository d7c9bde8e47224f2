package io.lading.internal.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.LadingException.Kind;
import io.lading.spi.InputFile;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.services.s3.model.S3Exception;

class S3Test extends FileSystemContract {
    private static S3Server server;

    private Relay relay;

    @BeforeAll
    static void startServer() throws Exception {
        System.setProperty("aws.disableEc2Metadata", "true");
        System.setProperty("aws.region", "eu-west-1");
        System.setProperty("aws.accessKeyId", S3Server.KEY);
        server = new S3Server();
    }

    @BeforeEach
    void startRelay() throws IOException {
        relay = new Relay(server.port());
        System.setProperty("aws.maxAttempts", "2");
        System.setProperty("aws.secretAccessKey", S3Server.SECRET);
        System.setProperty("aws.endpointUrlS3", "http://127.0.0.1:" + relay.port());
    }

    @AfterEach
    void stopRelay() throws IOException {
        relay.close();
    }

    @AfterAll
    static void stopServer() throws Exception {
        server.stop();
    }

    @Override
    void put(String path, byte[] content) {
        server.put(path, content);
    }

    @Override
    void delete(String path) {
        server.delete(path);
    }

    @Override
    String root() {
        return "s3://lake/";
    }

    @Override
    String commandRoot() {
        return "s3a://lake/";
    }

    /** With a host name the SDK would put the bucket before it, unless told to use the path. */
    @Override
    Map<String, String> environment() {
        return new HashMap<>(Map.of(
                "AWS_ACCESS_KEY_ID",
                S3Server.KEY,
                "AWS_SECRET_ACCESS_KEY",
                S3Server.SECRET,
                "AWS_REGION",
                "eu-west-1",
                "AWS_ENDPOINT_URL",
                "http://localhost:" + server.port()));
    }

    @Test
    void listsPageAfterPageAndFetchesEachSmallObjectOnce() throws IOException {
        int count = 1100;
        for (int n = 0; n < count; n++) {
            put("many/n=" + n + "/a.csv", "" + n);
        }
        List<InputFile> files = resolve(root() + "many");
        assertThat(files).hasSize(count);
        for (int pass = 0; pass < 2; pass++) {
            for (int n = 0; n < count; n++) {
                assertThat(bytes(files.get(n))).asString(UTF_8).isEqualTo("" + n);
            }
        }
        assertThat(relay.requests.get()).isBetween(count, count + 10);

        relay.cutsLeft.set(Integer.MAX_VALUE);
        assertFails(() -> resolve(root() + "many"), Kind.INTERRUPTED, "s3://lake/many");
    }

    @Test
    void aGlanceAtALargeObjectCostsOneRequest() throws IOException {
        put("large", random(8 << 20));
        InputFile file = file("large");
        relay.requests.set(0);
        for (int length : new int[] {16, 64 << 10}) {
            try (InputStream stream = file.open()) {
                assertThat(stream.readNBytes(length)).hasSize(length);
            }
        }
        assertThat(relay.requests).hasValue(1);
    }

    @Test
    void listsKeysThatXmlCannotHold() throws IOException {
        put("odd/a\001 +%41&/b\r.csv", "a\n");

        for (String name : List.of("odd", "odd/*/*")) {
            assertThat(file(name).name()).isEqualTo(root() + "odd/a\001 +%41&/b\r.csv");
            assertThat(bytes(file(name))).hasSize(2);
        }
    }

    @Test
    void anExpiredSessionInterrupts() {
        AwsErrorDetails expired =
                AwsErrorDetails.builder().errorCode("ExpiredToken").build();
        RuntimeException answer =
                S3Exception.builder().statusCode(400).awsErrorDetails(expired).build();

        assertThat(S3Clients.failure("s3://lake/a", answer).kind()).isEqualTo(Kind.INTERRUPTED);
    }

    @Test
    void passesOverObjectsThatMarkFolders() throws IOException {
        for (String marker : List.of("marked", "marked/", "marked/in", "marked/in/", "marked/in_$folder$")) {
            put(marker, "");
        }
        put("marked/in/a.csv", "a\n");
        assertThat(resolve(root() + "marked")).extracting(InputFile::name).containsExactly(root() + "marked/in/a.csv");
    }

    @Test
    void aDroppedConnectionIsRetriedAndAnOutageInterrupts() throws IOException {
        byte[] content = random(2 << 20);
        put("dropped", content);
        System.clearProperty("aws.maxAttempts");
        relay.cutsLeft.set(4);
        assertThat(Arrays.mismatch(bytes(file("dropped")), content)).isEqualTo(-1);
        assertThat(relay.cutsLeft).hasValue(0);

        System.setProperty("aws.maxAttempts", "2");
        relay.cutsLeft.set(Integer.MAX_VALUE);
        assertFails(() -> bytes(file("dropped")), Kind.INTERRUPTED, "Cannot read s3://lake/dropped");
    }

    @Test
    void namesAMissingBucketAndWrongCredentials() throws IOException {
        put("guarded.csv", "a\n");
        assertFails(() -> resolve("s3://pond/a.csv"), Kind.REFUSED, "no such bucket");
        System.setProperty("aws.secretAccessKey", "wrong");
        assertFails(() -> file("guarded.csv"), Kind.REFUSED, "does not accept the AWS credentials");
    }

    @OnMariaDb
    void readsAProfileAndSaysWhenThereAreNoCredentials(TestDatabase database) throws Exception {
        put("t.csv", "id\n7\n");
        Map<String, String> environment = environment();
        environment.keySet().removeAll(List.of("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"));
        environment.put("AWS_ENDPOINT_URL_S3", environment.remove("AWS_ENDPOINT_URL"));
        CommandRun lading = new CommandRun(database, folder, environment);
        lading.run("load", root() + "t.csv").fails(1, "found no AWS credentials");

        Files.writeString(
                Files.createDirectory(folder.resolve(".aws")).resolve("credentials"),
                "[etl]\naws_access_key_id=" + S3Server.KEY + "\naws_secret_access_key=" + S3Server.SECRET + "\n");
        environment.put("AWS_PROFILE", "etl");
        lading.run("load", root() + "t.csv").succeeds();
        assertThat(lading.rows("SELECT id FROM t")).containsExactly("[7]");
    }
}
