package io.lading.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import io.lading.Bill;
import io.lading.Counts;
import io.lading.Profile;
import io.lading.internal.job.Job;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code --lineage}: tells of a load's start and end in OpenLineage run events. */
final class Lineage {
    private static final String SPECIFICATION = "https://openlineage.io/spec/";
    private static final String PRODUCER = "urn:lading:cli";
    private static final Pattern REMOTE = Pattern.compile("(?s)(\\w+)://([^/]*)(.*)");

    private final LineageSink sink;
    private final Job job;
    private final String namespace;
    private final String database;
    private final String jobNamespace;
    private final String runId = UUID.randomUUID().toString();

    Lineage(String address, Job job, Shell shell) {
        this.job = job;
        sink = new LineageSink(address, shell);
        String server = job.target().name();
        boolean isSandbox = job.target() instanceof SandboxTarget;
        namespace = "mysql://" + (isSandbox ? "sandbox" : server.substring(0, server.indexOf('/')));
        database = job.target() instanceof SandboxTarget sandbox
                ? sandbox.database()
                : server.substring(server.indexOf('/') + 1);
        jobNamespace = shell.environment().getOrDefault("OPENLINEAGE_NAMESPACE", "lading");
    }

    /** Before the load, only a table that the job names is known. */
    void start() {
        emit("START", Objects.toString(job.table(), ""), null);
    }

    void end(Bill bill) {
        emit(bill.failure() == null && !bill.differs() ? "COMPLETE" : "FAIL", bill.table(), bill);
    }

    private void emit(String type, String table, @Nullable Bill bill) {
        String event = Json.text(json -> {
            json.writeStringField("eventType", type);
            json.writeStringField("eventTime", Instant.now().toString());
            json.writeStringField("producer", PRODUCER);
            json.writeStringField("schemaURL", SPECIFICATION + "2-0-2/OpenLineage.json#/$defs/RunEvent");
            json.writeObjectFieldStart("run");
            json.writeStringField("runId", runId);
            json.writeEndObject();
            json.writeObjectFieldStart("job");
            name(
                    json,
                    jobNamespace,
                    Stream.of(job.label(), job.table(), job.inputs().get(0))
                            .filter(Objects::nonNull)
                            .findFirst()
                            .orElseThrow());
            json.writeEndObject();
            json.writeArrayFieldStart("inputs");
            for (String input : job.inputs()) {
                input(json, input);
            }
            json.writeEndArray();
            json.writeArrayFieldStart("outputs");
            if (!table.isEmpty()) {
                output(json, table, bill);
            }
            json.writeEndArray();
        });
        sink.send(event.getBytes(UTF_8));
    }

    /** Named as OpenLineage's conventions name files, so that other tools' events meet these. */
    private static void input(JsonGenerator json, String input) throws IOException {
        json.writeStartObject();
        Matcher remote = REMOTE.matcher(input);
        if (!remote.matches()) {
            name(
                    json,
                    "file",
                    input.equals("-")
                            ? "/dev/stdin"
                            : Path.of(input).toAbsolutePath().normalize().toString());
        } else if (remote.group(1).startsWith("s3")) {
            name(json, "s3://" + remote.group(2), remote.group(3).replaceFirst("^/", ""));
        } else {
            name(
                    json,
                    remote.group(1).equals("file") ? "file" : remote.group(1) + "://" + remote.group(2),
                    remote.group(3));
        }
        json.writeEndObject();
    }

    private void output(JsonGenerator json, String table, @Nullable Bill bill) throws IOException {
        json.writeStartObject();
        name(json, namespace, database + "." + table);
        Profile profile = bill == null ? null : bill.profile();
        if (bill != null && profile != null) {
            startFacet(json, "facets", "schema", "1-1-1", "SchemaDatasetFacet");
            json.writeArrayFieldStart("fields");
            for (Profile.Column column : profile.columns()) {
                json.writeStartObject();
                json.writeStringField("name", column.name());
                json.writeStringField("type", column.type());
                json.writeEndObject();
            }
            json.writeEndArray();
            endFacet(json);
            Counts counts = bill.counts();
            startFacet(json, "outputFacets", "outputStatistics", "1-0-2", "OutputStatisticsOutputDatasetFacet");
            json.writeNumberField("rowCount", counts.inserted() + counts.updated() + counts.deleted());
            endFacet(json);
        }
        json.writeEndObject();
    }

    private static void name(JsonGenerator json, String namespace, String name) throws IOException {
        json.writeStringField("namespace", namespace);
        json.writeStringField("name", name);
    }

    private static void startFacet(JsonGenerator json, String group, String name, String version, String type)
            throws IOException {
        json.writeObjectFieldStart(group);
        json.writeObjectFieldStart(name);
        json.writeStringField("_producer", PRODUCER);
        json.writeStringField("_schemaURL", SPECIFICATION + "facets/" + version + "/" + type + ".json#/$defs/" + type);
    }

    private static void endFacet(JsonGenerator json) throws IOException {
        json.writeEndObject();
        json.writeEndObject();
    }
}
