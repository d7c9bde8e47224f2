package io.lading.internal.source.file;

import io.lading.Message;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The files that lay among the inputs and were not read, so that the bill can list them. */
public final class SkippedFiles {
    private static final int MAX_NAMES = 20;

    private final Map<String, Reason> reasonByName = new LinkedHashMap<>();

    enum Reason {
        UNFINISHED("named as an upload or download under way"),
        EDITOR_FILE("named as an editor's backup or lock file"),
        UNDERSCORE("whose name starts with _"),
        UNCOMMITTED("that Databricks has not committed, or has replaced");

        private final String words;

        Reason(String words) {
            this.words = words;
        }
    }

    void add(String name, Reason reason) {
        reasonByName.put(name, reason);
    }

    void addAll(SkippedFiles others) {
        reasonByName.putAll(others.reasonByName);
    }

    /** For a file that is read after all, because it is also named by itself. */
    void remove(String name) {
        reasonByName.remove(name);
    }

    /** The files that are still being written, and whose rows the input therefore lacks. */
    public List<String> unfinished() {
        return names(Reason.UNFINISHED);
    }

    /** A sentence for each reason. */
    public List<Message> notes() {
        List<Message> notes = new ArrayList<>();
        for (Reason reason : Reason.values()) {
            List<String> names = names(reason);
            if (!names.isEmpty()) {
                int listed = Math.min(names.size(), MAX_NAMES);
                notes.add(
                        Message.of("Skipped input " + reason.words + ": " + String.join(", ", names.subList(0, listed))
                                + (listed < names.size() ? " and " + (names.size() - listed) + " more." : ".")));
            }
        }
        return notes;
    }

    /** The notes as the end of a message. */
    String suffix() {
        return notes().stream().map(note -> " " + note).collect(Collectors.joining());
    }

    private List<String> names(Reason reason) {
        return reasonByName.keySet().stream()
                .filter(name -> reasonByName.get(name) == reason)
                .toList();
    }
}
