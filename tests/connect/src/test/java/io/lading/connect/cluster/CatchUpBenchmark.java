package io.lading.connect.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * For bench/run connect: {@code ARCHIVE FOLDER JDBC_URL ENVELOPES.jsonl KEY_SCHEMA VALUE_SCHEMA}. It fills a topic
 * and says {@code ready}. Then, for each line of settings on standard input, it starts a worker, has the sink catch up,
 * and prints the seconds from the connector's creation to the last commit.
 */
public final class CatchUpBenchmark {
    private static final String TOPIC = "orders";
    private static final Pattern KEY = Pattern.compile("\"order_id\":\\d+");

    /** As Kafka's own scripts start a worker. */
    private static final List<String> WORKER_OPTIONS = List.of(
            "-Xms256M",
            "-Xmx2G",
            "-XX:+UseG1GC",
            "-XX:MaxGCPauseMillis=20",
            "-XX:InitiatingHeapOccupancyPercent=35",
            "-XX:MaxInlineLevel=15");

    private CatchUpBenchmark() {}

    public static void main(String[] arguments) throws Exception {
        Path folder = Path.of(arguments[1]);
        Map<String, String> plugins = Map.of(
                "plugin.path", Worker.install(Path.of(arguments[0]), folder).toString());
        try (Broker broker = new Broker(folder, KafkaJvm.FRUGAL);
                BufferedReader runs = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
            long records = fill(broker, Path.of(arguments[3]), arguments[4], arguments[5]);
            System.out.println("ready");
            for (String run = runs.readLine(); run != null; run = runs.readLine()) {
                String name = "orders-" + UUID.randomUUID();
                Map<String, String> settings = new HashMap<>(
                        Map.of("connector.class", "LadingSinkConnector", "topics", TOPIC, "lading.to", arguments[2]));
                for (String setting : run.split(" ")) {
                    settings.put(setting.split("=", 2)[0], setting.split("=", 2)[1]);
                }
                try (Worker worker = new Worker(folder, broker, name, WORKER_OPTIONS, KafkaJvm::isKafkas, plugins)
                                .awaitReady();
                        Connection connection = DriverManager.getConnection(arguments[2])) {
                    long start = System.nanoTime();
                    worker.configure(name, settings);
                    for (int polls = 1; storedOffset(connection, name) < records; polls++) {
                        Thread.sleep(100);
                        if (polls % 50 == 0 && !worker.failure(name).isEmpty()) {
                            throw new IllegalStateException(worker.failure(name));
                        }
                    }
                    System.out.println((System.nanoTime() - start) / 1e9);
                }
            }
        }
    }

    private static long fill(Broker broker, Path envelopes, String keySchema, String valueSchema) throws Exception {
        broker.create(TOPIC, 1);
        long count = 0;
        try (KafkaProducer<byte[], byte[]> producer = broker.producer();
                BufferedReader lines = Files.newBufferedReader(envelopes)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine(), count++) {
                Matcher key = KEY.matcher(line);
                String payload = key.find() ? "{" + key.group() + "}" : "null";
                producer.send(new ProducerRecord<>(TOPIC, message(keySchema, payload), message(valueSchema, line)));
            }
        }
        return count;
    }

    private static byte[] message(String schema, String payload) {
        return ("{\"schema\":" + schema + ",\"payload\":" + payload + "}").getBytes(UTF_8);
    }

    private static long storedOffset(Connection connection, String connector) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            if (!statement.executeQuery("SHOW TABLES LIKE '\\_lading\\_ledger'").next()) {
                return 0;
            }
            ResultSet offset = statement.executeQuery("SELECT JSON_VALUE(body, '$.offset') FROM _lading_ledger"
                    + " WHERE JSON_VALUE(body, '$.stream') = 'connect:" + connector + "'");
            return offset.next() ? offset.getLong(1) : 0;
        }
    }
}
