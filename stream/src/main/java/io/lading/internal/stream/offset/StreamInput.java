package io.lading.internal.stream.offset;

import io.lading.internal.ledger.FlatJson;
import java.util.List;

/**
 * What a stream's offset in a file was stored for, beyond the file's content.
 *
 * @param constants a hash of {@code --set}; empty if it is not known
 * @param options a hash of the other options that change the rows
 * @param files those that had this content, the latest last
 */
public record StreamInput(String constants, String options, List<SeenFile> files) {
    public static final StreamInput UNKNOWN = new StreamInput("", "", List.of());

    /**
     * A file as it was when a stream opened it.
     *
     * @param path absolute
     * @param key its device and inode, or what the system has for them
     */
    public record SeenFile(String path, String key, long size, long modifiedMicros) {
        /** Whether another is this one, which may have been renamed or added to. A new file can get a deleted one's key. */
        public boolean becomes(SeenFile now) {
            return (path.equals(now.path) || (!key.isEmpty() && key.equals(now.key)))
                    && (now.size > size || (now.size == size && now.modifiedMicros == modifiedMicros));
        }

        private String text() {
            return size + " " + modifiedMicros + " " + key + " " + path;
        }

        private static SeenFile parse(String text) {
            String[] parts = text.split(" ", 4);
            return new SeenFile(parts[3], parts[2], Long.parseLong(parts[0]), Long.parseLong(parts[1]));
        }
    }

    public boolean isKnown() {
        return !constants.isEmpty();
    }

    void writeTo(FlatJson json) {
        if (isKnown()) {
            json.put("constants", constants)
                    .put("options", options)
                    .put("files", files.stream().map(SeenFile::text).toList());
        }
    }

    static StreamInput parse(FlatJson json) {
        return json.textOrNull("constants") == null
                ? UNKNOWN
                : new StreamInput(
                        json.text("constants"),
                        json.text("options"),
                        json.texts("files").stream().map(SeenFile::parse).toList());
    }
}
