package io.lading.internal.value.infer;

import io.lading.Message;
import io.lading.internal.server.ServerFlavor;
import io.lading.internal.value.Bytes;
import io.lading.internal.value.NumberText;
import io.lading.internal.value.ServerJson;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A column's nested values, and whether a JSON column would hold them all. */
final class JsonInference implements Serializable {
    private static final long serialVersionUID = 1L;

    /** MySQL keeps every number that is written with no more bytes than this, and no exponent. */
    private static final int SAFE_NUMBER_BYTES = 15;

    private long count;
    private int maxDepth;
    private boolean changedByMySql;

    void add(byte[] bytes, int from, int to) {
        count++;
        int depth = 0;
        int next = from;
        while (next < to) {
            byte b = bytes[next++];
            if (b == '"') {
                while (next < to && bytes[next] != '"') {
                    next += bytes[next] == '\\' ? 2 : 1;
                }
                next++;
            } else if (b == '[' || b == '{') {
                maxDepth = Math.max(maxDepth, ++depth);
            } else if (b == ']' || b == '}') {
                depth--;
            } else if (!changedByMySql && (b == '-' || Bytes.isDigit(b))) {
                next = addNumber(bytes, next - 1, to);
            }
        }
    }

    private int addNumber(byte[] bytes, int from, int to) {
        int end = from;
        boolean exponent = false;
        while (end < to && "0123456789+-.eE".indexOf(bytes[end]) >= 0) {
            exponent |= bytes[end++] > '9';
        }
        if (exponent || end - from > SAFE_NUMBER_BYTES) {
            try {
                changedByMySql =
                        end - from > NumberText.MAX_BYTES || !ServerJson.keepsNumber(Bytes.ascii(bytes, from, end));
            } catch (NumberFormatException e) {
                changedByMySql = true;
            }
        }
        return end;
    }

    void merge(JsonInference other) {
        count += other.count;
        maxDepth = Math.max(maxDepth, other.maxDepth);
        changedByMySql |= other.changedByMySql;
    }

    long count() {
        return count;
    }

    /** Why the server's JSON type does not suit them, or null. */
    @Nullable
    Message whyStaysText(ServerFlavor flavor) {
        if (maxDepth > ServerJson.maxDepth(flavor)) {
            return Message.of("the server's JSON is nested no more than " + ServerJson.maxDepth(flavor) + " deep");
        }
        return changedByMySql && flavor == ServerFlavor.MYSQL
                ? Message.of("MySQL's JSON would change some of its numbers")
                : null;
    }
}
