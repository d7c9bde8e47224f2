package io.lading.internal.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.HashValues;
import com.dynatrace.hash4j.hashing.Hashing;
import io.lading.internal.server.ServerFacts;
import io.lading.spi.SourcePart;
import java.time.Instant;
import java.util.HexFormat;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;

/** Short hashes of texts and files, as the ledger stores them. */
public final class Fingerprint {
    private static final Pattern HASH = Pattern.compile("[0-9a-f]{32}");

    private Fingerprint() {}

    /** 16 hex digits. They are stored, so the function never changes. */
    public static String of(String text) {
        return of(text.getBytes(UTF_8));
    }

    public static String of(byte[] bytes) {
        return HexFormat.of().toHexDigits(Hashing.xxh3_64().hashBytesToLong(bytes));
    }

    /** A part's fingerprint, with the values that its {@code key=value} folders add to it. */
    public static String of(SourcePart part) {
        // A file's is a hash already. Other parts may give any text, which must fit in the name of an entry.
        String content = part.fingerprint();
        return (HASH.matcher(content).matches()
                        ? content
                        : HashValues.toHexString(Hashing.xxh3_128().hashCharsTo128Bits(content)))
                + (part.partition().isEmpty() ? "" : "-" + of(new TreeMap<>(part.partition()).toString()));
    }

    /** The name of a server-wide lock on one use of a table. */
    public static String lockName(ServerFacts facts, String table, String purpose) {
        return "lading:" + of(facts.database() + "\n" + facts.tableIdentity(table) + "\n" + purpose);
    }

    /** 16 hex digits that no other call gives. */
    public static String fresh() {
        return of(ThreadLocalRandom.current().nextLong() + " "
                + ProcessHandle.current().pid() + " " + Instant.now());
    }
}
