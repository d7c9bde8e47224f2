package io.lading.internal.source.file;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.lading.RefusedException;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Which files of a folder Databricks has committed. A write leaves {@code _started_ID}, then files with
 * {@code -tid-ID-} in their names, and last {@code _committed_ID}, which lists the files that it added and removed.
 */
final class DatabricksCommits {
    private static final String STARTED = "_started_";
    private static final String COMMITTED = "_committed_";
    private static final Pattern WRITE_ID = Pattern.compile("-tid-([a-z0-9]+)-");

    private final Set<String> committedWrites = new HashSet<>();
    private final Set<String> openWrites = new TreeSet<>();
    private final Set<String> unreadableWrites = new HashSet<>();
    private final Set<String> added = new HashSet<>();
    private final Set<String> removed = new HashSet<>();

    /** A marker's content. */
    interface Marker {
        InputStream open() throws IOException;
    }

    /** @param markers one folder's, by name */
    DatabricksCommits(Map<String, Marker> markers) throws IOException {
        for (Map.Entry<String, Marker> marker : markers.entrySet()) {
            String name = marker.getKey();
            if (name.startsWith(STARTED)) {
                openWrites.add(name.substring(STARTED.length()));
            } else {
                String write = name.substring(COMMITTED.length());
                committedWrites.add(write);
                if (!read(marker.getValue())) {
                    unreadableWrites.add(write);
                }
            }
        }
        openWrites.removeAll(committedWrites);
    }

    static boolean isMarker(String fileName) {
        return (fileName.startsWith(STARTED) || fileName.startsWith(COMMITTED))
                && fileName.matches("_[a-z]+_(vacuum)?\\d+");
    }

    static boolean namesWrite(String fileName) {
        return WRITE_ID.matcher(fileName).find();
    }

    private boolean read(Marker marker) throws IOException {
        try (InputStream stream = marker.open();
                JsonParser json = new JsonFactory().createParser(stream)) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                return false;
            }
            for (String list = json.nextFieldName(); list != null; list = json.nextFieldName()) {
                if (json.nextToken() == JsonToken.START_ARRAY && (list.equals("added") || list.equals("removed"))) {
                    for (String file = json.nextTextValue(); file != null; file = json.nextTextValue()) {
                        (list.equals("added") ? added : removed).add(file);
                    }
                }
                json.skipChildren();
            }
            return true;
        } catch (JsonProcessingException e) {
            return false;
        }
    }

    /** @param path the file's, for a message */
    boolean isCommitted(String fileName, String path) {
        if (removed.contains(fileName)) {
            return false;
        }
        Matcher id = WRITE_ID.matcher(fileName);
        String write = id.find() ? id.group(1) : null;
        if (write != null && unreadableWrites.contains(write)) {
            throw unknownCommit(path, COMMITTED + write + " is cut off or damaged");
        }
        if (added.contains(fileName)) {
            return true;
        }
        if (write == null && !openWrites.isEmpty()) {
            throw unknownCommit(path, STARTED + openWrites.iterator().next() + " marks a write that has not finished");
        }
        // Markers are cleared away in time, so a file with none is an old, committed one.
        return write == null || !(openWrites.contains(write) || committedWrites.contains(write));
    }

    private static RefusedException unknownCommit(String path, String reason) {
        return new RefusedException("It is not known whether Databricks committed " + path + ": " + reason
                + ". Wait for the write to finish, or copy the files that are whole to a folder of their own.");
    }
}
