package io.lading.cli.lineage;

import io.lading.WrongCallException;
import io.lading.cli.output.CommandEnvironment;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A file or a collector that takes lineage events. A load does not fail because its collector is away. */
public final class LineageSink {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final String USUAL_PATH = "/api/v1/lineage";

    private final String address;
    private final @Nullable URI collector;
    private final CommandEnvironment env;
    private final String key;

    /** An address that could never work is a usage error, before anything is loaded. */
    LineageSink(String address, CommandEnvironment env) {
        this.address = address;
        this.env = env;
        collector = collector(address);
        key = env.variables().getOrDefault("OPENLINEAGE_API_KEY", "").strip();
        // The HTTP client would refuse it too, and quote it.
        if (collector != null && !key.matches("\\p{Print}*")) {
            throw new WrongCallException("OPENLINEAGE_API_KEY must be one line of ASCII.");
        }
        if (collector == null) {
            try {
                append(new byte[0]);
            } catch (IOException e) {
                throw new WrongCallException("--lineage cannot write to " + address + " (" + e + ").");
            }
        }
    }

    /** The collector that an address names, or null for a file. */
    public static @Nullable URI collector(String address) {
        if (!address.matches("(?is)\\w+://.*")) {
            return null;
        }
        String expected =
                "--lineage takes a file, or an http:// or https:// address with no login in it; a key goes in OPENLINEAGE_API_KEY.";
        try {
            URI uri = new URI(address);
            if (!uri.getScheme().matches("https?") || uri.getHost() == null || uri.getUserInfo() != null) {
                throw new WrongCallException(expected);
            }
            return uri.getPath().length() > 1
                    ? uri
                    : uri.resolve(USUAL_PATH + (uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery()));
        } catch (URISyntaxException e) {
            throw new WrongCallException(expected);
        }
    }

    void send(byte[] event) {
        // A load that was told to stop still reports its end.
        boolean wasInterrupted = Thread.interrupted();
        try {
            if (collector == null) {
                append(event);
            } else {
                post(collector, event);
            }
        } catch (IOException e) {
            env.printErr("lading: A lineage event did not reach "
                    + (collector == null ? address : collector.getAuthority()) + " (" + e + ").");
        } catch (InterruptedException e) {
            wasInterrupted = true;
        }
        if (wasInterrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void append(byte[] bytes) throws IOException {
        Files.write(Path.of(address), bytes, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    private void post(URI uri, byte[] event) throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(uri)
                .version(HttpClient.Version.HTTP_1_1)
                .timeout(TIMEOUT)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofByteArray(event));
        if (!key.isEmpty()) {
            request.header("Authorization", "Bearer " + key);
        }
        // The time limit ends with the headers, so the body is never waited for.
        HttpResponse<InputStream> response =
                HttpClient.newHttpClient().send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
        response.body().close();
        if (response.statusCode() / 100 != 2) {
            throw new IOException("HTTP status " + response.statusCode());
        }
    }
}
