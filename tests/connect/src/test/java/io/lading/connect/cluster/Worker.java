package io.lading.connect.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.lading.internal.sandbox.LoopbackPorts;
import io.lading.testkit.Polling;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** A distributed Connect worker on loopback, and its REST API. */
final class Worker implements AutoCloseable {
    static final String JSON_CONVERTER = "org.apache.kafka.connect.json.JsonConverter";
    static final String BYTES_CONVERTER = "org.apache.kafka.connect.converters.ByteArrayConverter";

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** A dead worker's tasks and partitions move on within seconds. */
    static final Map<String, String> IMPATIENT = Map.of(
            "scheduled.rebalance.max.delay.ms", "0",
            "session.timeout.ms", "6000",
            "heartbeat.interval.ms", "500",
            "rebalance.timeout.ms", "15000",
            "consumer.session.timeout.ms", "6000",
            "consumer.heartbeat.interval.ms", "500",
            "consumer.metadata.max.age.ms", "1000",
            "offset.flush.interval.ms", "1000");

    final KafkaJvm jvm;
    final String id;

    Worker(
            Path folder,
            Broker broker,
            String group,
            List<String> jvmOptions,
            Predicate<String> jars,
            Map<String, String> more)
            throws IOException {
        int port = LoopbackPorts.free();
        id = "127.0.0.1:" + port;
        Map<String, String> settings = new HashMap<>(more);
        settings.put("bootstrap.servers", broker.address);
        settings.put("group.id", group);
        settings.put("listeners", "http://" + id);
        settings.put("key.converter", JSON_CONVERTER);
        settings.put("value.converter", JSON_CONVERTER);
        settings.put("plugin.discovery", "service_load");
        for (String store : List.of("config", "offset", "status")) {
            settings.put(store + ".storage.topic", group + "-" + store);
            settings.put(store + ".storage.replication.factor", "1");
        }
        settings.put("offset.storage.partitions", "1");
        settings.put("status.storage.partitions", "1");
        jvm = new KafkaJvm(
                folder.resolve(group + "-" + port + ".log"),
                jvmOptions,
                jars,
                "org.apache.kafka.connect.cli.ConnectDistributed",
                KafkaJvm.write(folder.resolve(group + "-" + port + ".properties"), settings));
    }

    /** Unpacks the sink's archive, as a user does, and returns the folder for {@code plugin.path}. */
    static Path install(Path archive, Path folder) throws IOException {
        Path plugins = folder.resolve("plugins");
        try (ZipFile zip = new ZipFile(archive.toFile())) {
            for (ZipEntry entry :
                    zip.stream().filter(file -> !file.isDirectory()).toList()) {
                Path file = plugins.resolve(entry.getName());
                Files.createDirectories(file.getParent());
                Files.copy(zip.getInputStream(entry), file);
            }
        }
        return plugins;
    }

    Worker awaitReady() throws Exception {
        Polling.until("the worker at " + id + " answers", () -> {
            jvm.requireAlive();
            try {
                return send("GET", "/health", null).statusCode() == 200;
            } catch (IOException notYet) {
                return false;
            }
        });
        return this;
    }

    HttpResponse<String> send(String method, String path, Object body) throws IOException, InterruptedException {
        return HTTP.send(
                HttpRequest.newBuilder(URI.create("http://" + id + path))
                        .timeout(Duration.ofMinutes(2))
                        .header("Content-Type", "application/json")
                        .method(
                                method,
                                body == null
                                        ? HttpRequest.BodyPublishers.noBody()
                                        : HttpRequest.BodyPublishers.ofString(JSON.writeValueAsString(body)))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    /** Repeats a request that a rebalance turned away. */
    JsonNode call(String method, String path, Object body) throws Exception {
        for (int attempt = 0; ; attempt++) {
            HttpResponse<String> response = send(method, path, body);
            if (response.statusCode() < 300) {
                return JSON.readTree(response.body());
            }
            if (attempt == 100 || (response.statusCode() != 409 && response.statusCode() != 500)) {
                throw new AssertionError(method + " " + path + ": " + response.body());
            }
            Thread.sleep(200);
        }
    }

    void configure(String connector, Map<String, String> settings) throws Exception {
        call("PUT", "/connectors/" + connector + "/config", settings);
    }

    JsonNode status(String connector) throws Exception {
        return JSON.readTree(
                send("GET", "/connectors/" + connector + "/status", null).body());
    }

    /** The trace of a task that has failed, or the empty text. */
    String failure(String connector) throws Exception {
        return status(connector).findPath("trace").asText();
    }

    void stop(String connector) throws Exception {
        call("PUT", "/connectors/" + connector + "/stop", null);
        Polling.until(connector + " has stopped", () -> {
            JsonNode status = status(connector);
            return status.at("/connector/state").asText().equals("STOPPED")
                    && status.path("tasks").isEmpty();
        });
    }

    @Override
    public void close() {
        jvm.close();
    }
}
